/* Instructions on integers, booleans and plain bits. The opcode gives the signedness, and the
 * caller cuts each component down to the result's width. */
#include "spirv/evaluate/evaluation.h"

static uint64_t count_bits(uint64_t value)
{
    uint64_t count = 0;
    for (; value; value &= value - 1)
        count++;
    return count;
}

static uint64_t reverse_bits(uint64_t value, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

uint64_t evaluate_integer(Evaluation *e, uint32_t component)
{
    uint64_t x = operand_bits(e, 0, component);
    uint64_t y = operand_bits(e, e->operand_count - 1, component);
    switch (e->op) {
    case OpSNegate: return 0 - x;
    case OpIAdd: return x + y;
    case OpISub: return x - y;
    case OpIMul: return x * y;
    case OpBitwiseOr:
    case OpLogicalOr: return x | y;
    case OpBitwiseAnd:
    case OpLogicalAnd: return x & y;
    case OpBitwiseXor:
    case OpLogicalNotEqual: return x ^ y;
    case OpLogicalEqual: return x == y;
    case OpBitReverse: return reverse_bits(x, e->result->width);
    case OpBitCount: return count_bits(x);
    default: /* OpNot and OpLogicalNot */ return ~x;
    }
}

uint64_t evaluate_integer_division(Evaluation *e, uint32_t component)
{
    int64_t x = operand_signed(e, 0, component), y = operand_signed(e, 1, component);
    if (!require(e, y != 0))
        return 0;
    if (e->op == OpUDiv)
        return operand_bits(e, 0, component) / operand_bits(e, 1, component);
    if (e->op == OpUMod)
        return operand_bits(e, 0, component) % operand_bits(e, 1, component);

    int64_t lowest = -(int64_t)low_bits(e->result->width - 1) - 1;
    if (!require(e, x != lowest || y != -1))
        return 0;
    if (e->op == OpSDiv)
        return (uint64_t)(x / y);
    int64_t rest = x % y;
    bool takes_divisor_sign = e->op == OpSMod && rest != 0 && (rest < 0) != (y < 0);
    return (uint64_t)(takes_divisor_sign ? rest + y : rest);
}

uint64_t evaluate_shift(Evaluation *e, uint32_t component)
{
    uint32_t width = e->result->width;
    uint64_t base = operand_bits(e, 0, component), shift = operand_bits(e, 1, component);
    if (!require(e, shift < width))
        return 0;
    if (e->op == OpShiftLeftLogical)
        return base << shift;
    if (e->op == OpShiftRightLogical)
        return base >> shift;
    return (uint64_t)sign_extend(base >> shift, width - (uint32_t)shift);
}

uint64_t evaluate_bit_field(Evaluation *e, uint32_t component)
{
    uint32_t width = e->result->width;
    uint64_t base = operand_bits(e, 0, component);
    uint64_t offset = operand_bits(e, e->operand_count - 2, 0);
    uint64_t count = operand_bits(e, e->operand_count - 1, 0);
    if (!require(e, offset <= width && count <= width - offset))
        return 0;
    if (count == 0)
        return e->op == OpBitFieldInsert ? base : 0;

    uint64_t mask = low_bits((uint32_t)count);
    if (e->op == OpBitFieldInsert)
        return (base & ~(mask << offset)) | (operand_bits(e, 1, component) & mask) << offset;
    if (e->op == OpBitFieldUExtract)
        return base >> offset & mask;
    return (uint64_t)sign_extend(base >> offset, (uint32_t)count);
}

uint64_t evaluate_integer_comparison(Evaluation *e, uint32_t component)
{
    uint64_t x = operand_bits(e, 0, component), y = operand_bits(e, 1, component);
    int64_t signed_x = operand_signed(e, 0, component), signed_y = operand_signed(e, 1, component);
    switch (e->op) {
    case OpIEqual: return x == y;
    case OpINotEqual: return x != y;
    case OpUGreaterThan: return x > y;
    case OpSGreaterThan: return signed_x > signed_y;
    case OpUGreaterThanEqual: return x >= y;
    case OpSGreaterThanEqual: return signed_x >= signed_y;
    case OpULessThan: return x < y;
    case OpSLessThan: return signed_x < signed_y;
    case OpULessThanEqual: return x <= y;
    default: /* OpSLessThanEqual */ return signed_x <= signed_y;
    }
}

uint64_t evaluate_integer_conversion(Evaluation *e, uint32_t component)
{
    uint64_t x = operand_bits(e, 0, component);
    int64_t signed_x = operand_signed(e, 0, component);
    switch (e->op) {
    case OpSConvert: return (uint64_t)signed_x;
    case OpSatConvertSToU: return signed_x < 0 ? 0 : MIN(x, low_bits(e->result->width));
    case OpSatConvertUToS: return MIN(x, low_bits(e->result->width - 1));
    default: /* OpUConvert */ return x;
    }
}

/* The upper half of an unsigned product of twice the width. */
static uint64_t high_product(uint64_t x, uint64_t y, uint32_t width)
{
    if (width < 64)
        return x * y >> width;
    uint64_t x_low = x & UINT32_MAX, x_high = x >> 32, y_low = y & UINT32_MAX, y_high = y >> 32;
    uint64_t first = x_high * y_low + (x_low * y_low >> 32);
    uint64_t second = x_low * y_high + (first & UINT32_MAX);
    return x_high * y_high + (first >> 32) + (second >> 32);
}

uint64_t evaluate_extended_integer(Evaluation *e, uint32_t component)
{
    uint32_t width = e->result->width;
    uint64_t x = operand_bits(e, 0, component), y = operand_bits(e, 1, component);
    uint64_t *second_member = &e->result[1].bits[component];
    if (e->op == OpIAddCarry) {
        *second_member = ((x + y) & low_bits(width)) < x;
        return x + y;
    }
    if (e->op == OpISubBorrow) {
        *second_member = x < y;
        return x - y;
    }
    uint64_t high = high_product(x, y, width);
    if (e->op == OpSMulExtended)
        high -= (sign_extend(x, width) < 0 ? y : 0) + (sign_extend(y, width) < 0 ? x : 0);
    *second_member = high & low_bits(width);
    return x * y;
}

uint64_t evaluate_select(Evaluation *e, uint32_t component)
{
    return operand_bits(e, operand_bits(e, 0, component) ? 1 : 2, component);
}

/* The index of the highest set bit, or -1. */
static uint64_t highest_bit(uint64_t value)
{
    return (uint64_t)bit_length(value) - 1;
}

uint64_t evaluate_glsl_integer(Evaluation *e, uint32_t component)
{
    uint32_t last = e->operand_count - 1;
    uint64_t x = operand_bits(e, 0, component), y = operand_bits(e, last, component);
    int64_t signed_x = operand_signed(e, 0, component);
    int64_t signed_y = operand_signed(e, last, component);
    switch (e->op) {
    case GlslSAbs: return signed_x < 0 ? 0 - x : x;
    case GlslSSign: return signed_x < 0 ? UINT64_MAX : signed_x > 0;
    case GlslUMin: return MIN(x, y);
    case GlslUMax: return MAX(x, y);
    case GlslSMin: return (uint64_t)MIN(signed_x, signed_y);
    case GlslSMax: return (uint64_t)MAX(signed_x, signed_y);
    case GlslUClamp: {
        uint64_t low = operand_bits(e, 1, component);
        require(e, low <= y);
        return x < low ? low : MIN(x, y);
    }
    case GlslSClamp: {
        int64_t low = operand_signed(e, 1, component);
        require(e, low <= signed_y);
        return (uint64_t)(signed_x < low ? low : MIN(signed_x, signed_y));
    }
    case GlslFindILsb: return highest_bit(x & (0 - x));
    case GlslFindSMsb: return highest_bit(signed_x < 0 ? ~(uint64_t)signed_x : x);
    default: /* GlslFindUMsb */ return highest_bit(x);
    }
}

void evaluate_any_or_all(Evaluation *e)
{
    uint32_t count = component_count(e->operands), true_count = 0;
    for (uint32_t i = 0; i < count; i++)
        true_count += e->operands->bits[i] != 0;
    e->result->bits[0] = e->op == OpAny ? true_count != 0 : true_count == count;
}

/* A scalar operand of a dot product holds four packed bytes. */
static int64_t dot_component(const Constant *vector, uint32_t index, bool is_signed)
{
    bool packed = vector->rows == 1;
    uint64_t bits = packed ? vector->bits[0] >> 8 * index : vector->bits[index];
    uint32_t width = packed ? 8 : vector->width;
    return is_signed ? sign_extend(bits, width) : (int64_t)(bits & low_bits(width));
}

static uint64_t saturating_sum(int64_t sum, uint64_t accumulator, uint32_t width, bool is_signed)
{
    if (!is_signed)
        return accumulator + MIN((uint64_t)sum, low_bits(width) - accumulator);
    int64_t highest = (int64_t)low_bits(width - 1), lowest = -highest - 1;
    int64_t start = sign_extend(accumulator, width);
    if (sum > 0 ? start > highest - sum : start < lowest - sum)
        return (uint64_t)(sum > 0 ? highest : lowest);
    return (uint64_t)(start + sum);
}

void evaluate_integer_dot(Evaluation *e)
{
    const Constant *x = &e->operands[0], *y = &e->operands[1];
    bool x_signed = e->op != OpUDot && e->op != OpUDotAccSat;
    bool y_signed = e->op == OpSDot || e->op == OpSDotAccSat;
    bool packed = x->rows == 1, saturates = e->operand_count == 3;
    if (!require(e, packed ? x->width == 32 : !saturates || x->width <= 16))
        return;

    uint32_t width = e->result->width;
    uint64_t sum = 0, magnitude = 0;
    for (uint32_t i = 0; i < (packed ? 4 : x->rows); i++) {
        uint64_t product =
            (uint64_t)dot_component(x, i, x_signed) * (uint64_t)dot_component(y, i, y_signed);
        sum += product;
        magnitude += product >> 63 ? 0 - product : product;
    }
    /* Only the last addition saturates. An overflow before it, in any order, is undefined. */
    if (saturates && require(e, magnitude <= low_bits(width - x_signed)))
        sum = saturating_sum((int64_t)sum, e->operands[2].bits[0], width, x_signed);
    e->result->bits[0] = sum & low_bits(width);
}

/* Lower-numbered components hold the less significant bits. */
void evaluate_bitcast(Evaluation *e)
{
    const Constant *from = e->operands;
    Constant *to = e->result;
    uint32_t size = to->width * component_count(to), step = MIN(from->width, to->width);
    if (!require(e, step > 1 && size == from->width * component_count(from)))
        return;
    memset(to->bits, 0, component_count(to) * sizeof *to->bits);
    for (uint32_t bit = 0; bit < size; bit += step) {
        uint64_t piece = from->bits[bit / from->width] >> bit % from->width & low_bits(step);
        to->bits[bit / to->width] |= piece << bit % to->width;
    }
}
