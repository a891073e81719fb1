/* LLVM's arithmetic, comparisons and casts, with what Direct3D defines beyond SPIR-V. */
#include <math.h>

#include "base/floats.h"
#include "jobs/dxil/lower/translator.h"

Id dx_extend(Translator *t, const LlvmType *type, Id value, bool is_signed)
{
    uint32_t held = dx_width_of(t, value);
    if (type->kind != LLVM_INTEGER || type->width == held)
        return value;
    if (type->width == 1)
        return build_convert(&t->b, t->u32, value, is_signed);
    if (!is_signed)
        return build_binary_with(&t->b, OpBitwiseAnd, value, low_bits(type->width));
    Id raised = build_binary_with(&t->b, OpShiftLeftLogical, value, held - type->width);
    return build_binary_with(&t->b, OpShiftRightArithmetic, raised, held - type->width);
}

static Id narrow(Translator *t, const LlvmType *to, Id value)
{
    if (to->width == 1)
        value = build_binary_with(&t->b, OpBitwiseAnd, value, 1);
    return build_convert(&t->b, dx_type(t, to), value, false);
}

Builder dx_float_builder(Translator *t, const LlvmValue *source)
{
    const LlvmType *type = llvm_scalar(source->type);
    if (type->kind != LLVM_FLOAT)
        return t->b;
    bool is_relaxed = type->width < ir_scalar_width(t->m, dx_type(t, type));
    return dx_builder(t, (source->flags & LLVM_IS_PRECISE ? TRAIT_NO_CONTRACTION : 0) |
                             (is_relaxed ? TRAIT_RELAXED : 0));
}

void dx_keep_special_floats(Translator *t, Id value)
{
    if (!dx_follows_dxc(t) && !ir_is_constant(t->m, value))
        t->special_float_widths |= dx_width_of(t, value);
}

Id dx_divide_unsigned(Translator *t, Op op, Id dividend, Id divisor)
{
    if (!dx_guards(t))
        return build_binary(&t->b, op, dividend, divisor);
    Id is_zero = build_compare_with(&t->b, OpIEqual, divisor, 0);
    Id all_ones = dx_bits_like(t, divisor, UINT64_MAX);
    Id result = build_binary(&t->b, op, dividend, build_select(&t->b, is_zero, all_ones, divisor));
    return build_select(&t->b, is_zero, all_ones, result);
}

static Id float_binary(Translator *t, const LlvmValue *value, Id left, Id right)
{
    static const uint16_t ops[] = {[LLVM_ADD] = OpFAdd,  [LLVM_SUB] = OpFSub,  [LLVM_MUL] = OpFMul,
                                   [LLVM_SDIV] = OpFDiv, [LLVM_SREM] = OpFRem, [LLVM_XOR] = 0};
    dx_check(t, ops[value->bits], "an operation on integers has floats for operands");
    Builder b = dx_float_builder(t, value);
    if (value->bits == LLVM_SUB && fold_is_float(t->m, left, -0.0)) /* LLVM has no other negation */
        return build_unary(&b, OpFNegate, right);
    return build_binary(&b, ops[value->bits], left, right);
}

static Id integer_binary(Translator *t, LlvmBinary operation, const LlvmType *type, Id left,
                         Id right)
{
    static const uint16_t ops[] = {OpIAdd,
                                   OpISub,
                                   OpIMul,
                                   OpUDiv,
                                   OpSDiv,
                                   OpUMod,
                                   OpSDiv,
                                   OpShiftLeftLogical,
                                   OpShiftRightLogical,
                                   OpShiftRightArithmetic,
                                   OpBitwiseAnd,
                                   OpBitwiseOr,
                                   OpBitwiseXor};
    Op op = (Op)ops[operation];
    if (type->width == 1 || (operation >= LLVM_UDIV && operation <= LLVM_ASHR)) {
        bool is_signed = op == OpSDiv || op == OpShiftRightArithmetic;
        left = dx_extend(t, type, left, is_signed);
        right = dx_extend(t, type, right, is_signed);
    }
    if (op == OpUDiv || op == OpUMod)
        return dx_divide_unsigned(t, op, left, right);
    Id result = build_binary(&t->b, op, left, right);
    if (operation != LLVM_SREM)
        return result;
    /* Vulkan leaves OpSRem undefined for negative operands. */
    return build_binary(&t->b, OpISub, left, build_binary(&t->b, OpIMul, result, right));
}

/* How many of the lowest bits are sure to be zero. */
static uint32_t clear_low_bits(const LlvmValue *value, uint32_t depth)
{
    if (value->kind == LLVM_NUMBER)
        return (uint32_t)value->bits ? lowest_bit_index((uint32_t)value->bits) : 0;
    if (value->kind != LLVM_BINARY || !depth)
        return 0;
    const LlvmValue *right = value->operands[1];
    if (value->bits == LLVM_SHL)
        return right->kind == LLVM_NUMBER && right->bits < 32 ? (uint32_t)right->bits : 0;
    uint32_t first = clear_low_bits(value->operands[0], depth - 1);
    uint32_t second = clear_low_bits(right, depth - 1);
    if (value->bits == LLVM_MUL || value->bits == LLVM_AND)
        return MAX(first, second);
    return value->bits == LLVM_ADD || value->bits == LLVM_OR ? MIN(first, second) : 0;
}

/* LLVM writes `i * 4 + 1` as `i << 2 | 1`, but drivers move only a sum into an access's offset. */
static bool is_sum(const LlvmValue *value)
{
    const LlvmValue *right = value->operands[1];
    return value->bits == LLVM_OR && right->kind == LLVM_NUMBER &&
           right->bits >> clear_low_bits(value->operands[0], 3) == 0;
}

static Id binary(Translator *t, const LlvmValue *value, const LlvmType *type, Id left, Id right)
{
    dx_check(t, value->bits <= LLVM_XOR, "a binary operation is unknown");
    LlvmBinary operation = (LlvmBinary)value->bits;
    if (type->kind == LLVM_FLOAT)
        return float_binary(t, value, left, right);
    if (type->width > 1)
        return integer_binary(t, is_sum(value) ? LLVM_ADD : operation, type, left, right);
    switch (operation) {
    case LLVM_AND: return build_binary(&t->b, OpLogicalAnd, left, right);
    case LLVM_OR: return build_binary(&t->b, OpLogicalOr, left, right);
    case LLVM_XOR: return build_binary(&t->b, OpLogicalNotEqual, left, right);
    default: return narrow(t, type, integer_binary(t, operation, type, left, right));
    }
}

static Id float_compare(Translator *t, uint64_t predicate, Id left, Id right)
{
    static const uint16_t ops[] = {0,
                                   OpFOrdEqual,
                                   OpFOrdGreaterThan,
                                   OpFOrdGreaterThanEqual,
                                   OpFOrdLessThan,
                                   OpFOrdLessThanEqual,
                                   OpFOrdNotEqual,
                                   0,
                                   0,
                                   OpFUnordEqual,
                                   OpFUnordGreaterThan,
                                   OpFUnordGreaterThanEqual,
                                   OpFUnordLessThan,
                                   OpFUnordLessThanEqual,
                                   OpFUnordNotEqual,
                                   0};
    dx_check(t, predicate <= LLVM_FLOAT_TRUE, "a comparison is unknown");
    /* `x != x` and `abs(x) == INFINITY` are tests too. */
    if (left == right || fold_is_float(t->m, right, INFINITY) ||
        fold_is_float(t->m, right, -INFINITY))
        dx_keep_special_floats(t, left);
    if (ops[predicate])
        return build_compare(&t->b, (Op)ops[predicate], left, right);
    if (predicate == LLVM_FLOAT_FALSE || predicate == LLVM_FLOAT_TRUE)
        return ir_const_bool(t->m, predicate == LLVM_FLOAT_TRUE);
    dx_keep_special_floats(t, left);
    dx_keep_special_floats(t, right);
    Id left_is_nan = dx_emit(t, OpIsNan, t->boolean, left);
    Id either =
        build_binary(&t->b, OpLogicalOr, left_is_nan, dx_emit(t, OpIsNan, t->boolean, right));
    return predicate == LLVM_FLOAT_ORDERED ? build_unary(&t->b, OpLogicalNot, either) : either;
}

static Id compare(Translator *t, uint64_t predicate, const LlvmType *type, Id left, Id right)
{
    static const uint16_t ops[] = {
        OpIEqual,    OpINotEqual,      OpUGreaterThan, OpUGreaterThanEqual,
        OpULessThan, OpULessThanEqual, OpSGreaterThan, OpSGreaterThanEqual,
        OpSLessThan, OpSLessThanEqual};
    if (type->kind == LLVM_FLOAT)
        return float_compare(t, predicate, left, right);
    dx_check(t, predicate >= LLVM_EQ && predicate <= LLVM_SLE, "a comparison is unknown");
    if (type->width == 1 && predicate <= LLVM_NE)
        return build_compare(&t->b, predicate == LLVM_EQ ? OpLogicalEqual : OpLogicalNotEqual, left,
                             right);
    left = dx_extend(t, type, left, predicate >= LLVM_SGT);
    right = dx_extend(t, type, right, predicate >= LLVM_SGT);
    return build_compare(&t->b, (Op)ops[predicate - LLVM_EQ], left, right);
}

/* Direct3D saturates, and gives zero for NaN. */
static Id float_to_integer(Translator *t, Id type, Id value, bool is_signed)
{
    Op op = is_signed ? OpConvertFToS : OpConvertFToU;
    if (!dx_guards(t))
        return dx_emit(t, op, type, value);
    dx_keep_special_floats(t, value);
    if (dx_width_of(t, value) == 16) {
        value = build_convert(&t->b, t->f32, value, false);
        dx_keep_special_floats(t, value);
    }
    uint32_t magnitude_bits = ir_scalar_width(t->m, type) - is_signed;
    uint64_t half_limit = (low_bits(magnitude_bits) >> 1) + 1;
    double limit = 2 * (double)half_limit;
    Id bounded = dx_glsl(t, GlslNMax, value, dx_float_like(t, value, is_signed ? -limit : 0));
    Id result = dx_emit(t, op, type, bounded);
    Id overflows =
        build_compare(&t->b, OpFOrdGreaterThanEqual, value, dx_float_like(t, value, limit));
    result =
        build_select(&t->b, overflows, dx_bits_like(t, result, low_bits(magnitude_bits)), result);
    if (!is_signed)
        return result;
    Id is_nan = dx_emit(t, OpIsNan, t->boolean, value);
    return build_select(&t->b, is_nan, dx_bits_like(t, result, 0), result);
}

Id dx_half_to_float(Translator *t, Id bits)
{
    Id pair = build_glsl(&t->b, GlslUnpackHalf2x16, ir_type_vector(t->m, t->f32, 2), &bits, 1);
    return build_extract(&t->b, pair, 0);
}

Id dx_float_to_half(Translator *t, Id value)
{
    Id pair = build_vector(&t->b, WORDS(value, dx_bits_like(t, value, 0)));
    return build_glsl(&t->b, GlslPackHalf2x16, t->u32, &pair, 1);
}

static Id reinterpret(Translator *t, const LlvmType *from, const LlvmType *to, Id value)
{
    dx_check(t, from->width == to->width, "a bitcast changes the size of a value");
    if (from->kind == to->kind || from->width == dx_width_of(t, value))
        return build_reinterpret(&t->b, dx_type(t, to), value);
    /* Minimum precision: the half is held as a float. */
    return to->kind == LLVM_FLOAT ? dx_half_to_float(t, value) : dx_float_to_half(t, value);
}

Id dx_cast(Translator *t, LlvmCast cast, const LlvmType *from, const LlvmType *to, Id value)
{
    Id type = dx_type(t, to);
    bool is_signed = cast == LLVM_SEXT || cast == LLVM_FPTOSI || cast == LLVM_SITOFP;
    bool resizes_float = cast == LLVM_FPTRUNC || cast == LLVM_FPEXT;
    bool takes_float = resizes_float || cast == LLVM_FPTOUI || cast == LLVM_FPTOSI;
    bool gives_float = resizes_float || cast == LLVM_UITOFP || cast == LLVM_SITOFP;
    dx_check(t,
             cast == LLVM_BITCAST || (takes_float == (from->kind == LLVM_FLOAT) &&
                                      gives_float == (to->kind == LLVM_FLOAT)),
             "a cast is between the wrong kinds of number");
    switch (cast) {
    case LLVM_TRUNC: return narrow(t, to, value);
    case LLVM_ZEXT:
    case LLVM_SEXT:
        return build_convert(&t->b, type, dx_extend(t, from, value, is_signed), is_signed);
    case LLVM_FPTRUNC:
    case LLVM_FPEXT: return build_convert(&t->b, type, value, false);
    case LLVM_FPTOUI:
    case LLVM_FPTOSI:
        return narrow(t, to, float_to_integer(t, to->width == 1 ? t->u32 : type, value, is_signed));
    case LLVM_UITOFP:
    case LLVM_SITOFP:
        if (from->width == 1) {
            Id zero = ir_const_null(t->m, type);
            return build_select(&t->b, value, dx_float_like(t, zero, is_signed ? -1 : 1), zero);
        }
        return dx_emit(t, is_signed ? OpConvertSToF : OpConvertUToF, type,
                       dx_extend(t, from, value, is_signed));
    case LLVM_BITCAST: return reinterpret(t, from, to, value);
    default: dxil_malformed(t->context, "a cast is not one that DXIL has");
    }
}

static Id scalar_arithmetic(Translator *t, const LlvmValue *value, Id left, Id right)
{
    const LlvmType *type = llvm_scalar(value->operands[0]->type);
    if (value->kind == LLVM_BINARY)
        return binary(t, value, type, left, right);
    if (value->kind == LLVM_COMPARE)
        return compare(t, value->bits, type, left, right);
    return dx_cast(t, (LlvmCast)MIN(value->bits, LLVM_ADDRSPACECAST), type,
                   llvm_scalar(value->type), left);
}

Id dx_arithmetic(Translator *t, const LlvmValue *value)
{
    const LlvmType *type = value->operands[0]->type;
    Id left = dx_value(t, value->operands[0]), right = 0;
    if (value->kind != LLVM_CAST)
        right = dx_typed_value(t, value->operands[1], dx_type_of(t, left));
    dx_check(t, llvm_is_number(llvm_scalar(type)) && llvm_is_number(llvm_scalar(value->type)),
             "arithmetic is done on what is not a number");
    if (value->kind == LLVM_CAST && value->bits == LLVM_BITCAST &&
        type->count != value->type->count)
        return dx_emit(t, OpBitcast, dx_type(t, value->type), left);
    dx_check(t, type->count == value->type->count, "a cast changes the length of a vector");
    if (type->kind != LLVM_VECTOR)
        return scalar_arithmetic(t, value, left, right);

    Id *lanes = dx_new_lanes(t, value->type);
    for (uint32_t i = 0; i < type->count; i++) {
        Id lane = dx_lane(t, value->operands[0], i);
        lanes[i] = scalar_arithmetic(t, value, lane, right ? dx_lane(t, value->operands[1], i) : 0);
    }
    return dx_from_lanes(t, value, lanes);
}
