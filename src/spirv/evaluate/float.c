/* The core instructions on floats, component by component. */
#include "spirv/evaluate/evaluation.h"

static double whole_part(const Evaluation *e, double quotient)
{
    return e->op == OpFMod ? math_floor(quotient) : math_trunc(quotient);
}

/* Devices compute x - y * whole(x / y) with an approximate division, so their results jump by y
 * where the quotient is close to an integer. */
static double remainder_of(Evaluation *e, double x, double y)
{
    bool exact_only = e->exact_only;
    e->exact_only = false;
    double quotient = real_divide(e, x, y), whole = whole_part(e, quotient);
    double slack = math_scale(quotient, 2 - float_format(e->float_width).fraction_bits);
    bool near_step = whole_part(e, quotient - slack) != whole_part(e, quotient + slack);

    e->exact_only = exact_only || near_step;
    double rest = real_subtract(e, x, real_multiply(e, y, whole));
    require(e, !near_step || rest == 0);
    /* Whether a zero takes an operand's sign differs between APIs. */
    require(e, !exact_only || rest != 0 || (math_copy_sign(1, x) > 0 && y > 0));
    e->exact_only = exact_only;
    return rest;
}

/* With an exact product, fusing makes no difference. */
static double fused_multiply_add(Evaluation *e, double x, double y, double addend)
{
    bool exact_only = e->exact_only;
    e->exact_only = true;
    double product = real_multiply(e, x, y);
    e->exact_only = exact_only;
    return real_add(e, product, addend);
}

uint64_t evaluate_float(Evaluation *e, uint32_t component)
{
    if (e->op == OpFNegate) {
        double x = real_operand_or_special(e, 0, component);
        require(e, x == x);
        return real_bits(e, -x);
    }
    double x = real_operand(e, 0, component), y = real_operand(e, 1, component);
    switch (e->op) {
    case OpFAdd: return real_bits(e, real_add(e, x, y));
    case OpFSub: return real_bits(e, real_subtract(e, x, y));
    case OpFDiv: return real_bits(e, real_divide(e, x, y));
    case OpFRem:
    case OpFMod: return real_bits(e, remainder_of(e, x, y));
    case OpFmaKHR: return real_bits(e, fused_multiply_add(e, x, y, real_operand(e, 2, component)));
    default: /* OpFMul, and a vector or matrix times a scalar */
        return real_bits(e, real_multiply(e, x, y));
    }
}

uint64_t evaluate_float_comparison(Evaluation *e, uint32_t component)
{
    double x = real_operand_or_special(e, 0, component);
    double y = real_operand_or_special(e, 1, component);
    switch (e->op) {
    case OpFOrdEqual: return x == y;
    case OpFUnordEqual: return !(x < y || x > y);
    case OpFOrdNotEqual:
    case OpLessOrGreater: return x < y || x > y;
    case OpFUnordNotEqual: return x != y;
    case OpFOrdLessThan: return x < y;
    case OpFUnordLessThan: return !(x >= y);
    case OpFOrdGreaterThan: return x > y;
    case OpFUnordGreaterThan: return !(x <= y);
    case OpFOrdLessThanEqual: return x <= y;
    case OpFUnordLessThanEqual: return !(x > y);
    case OpFOrdGreaterThanEqual: return x >= y;
    case OpFUnordGreaterThanEqual: return !(x < y);
    case OpOrdered: return x == x && y == y;
    default: /* OpUnordered */ return x != x || y != y;
    }
}

uint64_t evaluate_float_class(Evaluation *e, uint32_t component)
{
    FloatFormat format = float_format(e->float_width);
    uint64_t bits = operand_bits(e, 0, component);
    FloatClass kind = float_classify(format, bits);
    switch (e->op) {
    case OpIsNan: return kind == FLOAT_NAN;
    case OpIsInf: return kind == FLOAT_INFINITE;
    case OpIsFinite: return kind < FLOAT_INFINITE;
    case OpIsNormal: return kind == FLOAT_NORMAL;
    default: /* OpSignBitSet */ return (bits & float_sign_bit(format)) != 0;
    }
}

uint64_t evaluate_conversion_to_float(Evaluation *e, uint32_t component)
{
    if (e->op == OpFConvert)
        return real_bits(e, real_round(e, real_operand(e, 0, component)));
    int64_t value = operand_signed(e, 0, component);
    bool negative = e->op == OpConvertSToF && value < 0;
    uint64_t magnitude = negative ? 0 - (uint64_t)value : operand_bits(e, 0, component);
    return real_bits(e, real_join(e, (FloatParts){negative, 0, magnitude}));
}

uint64_t evaluate_float_to_integer(Evaluation *e, uint32_t component)
{
    /* A denormal gives zero whether or not it is flushed. */
    double whole = math_trunc(float_to_double(operand_bits(e, 0, component), e->float_width));
    double range = math_scale(1, (int32_t)e->result->width);
    if (e->op == OpConvertFToU)
        return require(e, whole >= 0 && whole < range) ? (uint64_t)whole : 0;
    return require(e, whole >= -range / 2 && whole < range / 2) ? (uint64_t)(int64_t)whole : 0;
}

uint64_t evaluate_quantize(Evaluation *e, uint32_t component)
{
    double x = real_operand_or_special(e, 0, component);
    require(e, x == x);
    /* Just outside binary16's normal range, the result depends on the device's rounding. */
    if (math_abs(x) >= 0x1p16)
        return real_bits(e, float_to_double(float_from_double(x, 16), 16));
    if (math_abs(x) <= 0x1p-14 - 0x1p-24)
        return real_bits(e, math_copy_sign(0, x));
    require(e, math_abs(x) >= 0x1p-14);
    e->float_width = 16;
    x = real_round(e, x);
    e->float_width = e->result->width;
    return real_bits(e, x);
}
