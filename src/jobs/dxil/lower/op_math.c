/* Operations on numbers. */
#include "jobs/dxil/lower/operations.h"

Id dx_op_math(Translator *t, DxCall *call)
{
    Builder b = dx_float_builder(t, call->value);
    return dx_glsl_list(&b, (GlslOp)call->detail, call->args, call->count);
}

Id dx_op_saturate(Translator *t, DxCall *call)
{
    Builder b = dx_float_builder(t, call->value);
    Id value = call->args[0], zero = dx_float_like(t, value, 0);
    return dx_glsl_list(&b, GlslNClamp, WORDS(value, zero, dx_float_like(t, value, 1)));
}

Id dx_op_classify(Translator *t, DxCall *call)
{
    Id value = call->args[0];
    dx_check(t, call->number->kind == LLVM_FLOAT, "an integer is classified as a float");
    uint64_t mask = dx_width_of(t, value) == 16   ? 0x7C00
                    : dx_width_of(t, value) == 32 ? 0x7F800000
                                                  : UINT64_C(0x7FF) << 52;
    Id bits = build_reinterpret(&t->b, dx_number_type(t, false, dx_width_of(t, value)), value);
    Id exponent = build_binary_with(&t->b, OpBitwiseAnd, bits, mask);
    Id is_finite = build_compare_with(&t->b, OpINotEqual, exponent, mask);
    if (call->opcode == DxIsFinite)
        return is_finite;
    return build_binary(&t->b, OpLogicalAnd, is_finite,
                        build_compare_with(&t->b, OpINotEqual, exponent, 0));
}

Id dx_op_multiply_add(Translator *t, DxCall *call)
{
    Builder b = dx_float_builder(t, call->value);
    bool is_float = call->opcode == DxFMad;
    if (is_float && !(b.traits & TRAIT_NO_CONTRACTION))
        return dx_glsl_list(&b, GlslFma, call->args, 3);
    Id product = build_binary(&b, is_float ? OpFMul : OpIMul, call->args[0], call->args[1]);
    return build_binary(&b, is_float ? OpFAdd : OpIAdd, product, call->args[2]);
}

Id dx_op_dot(Translator *t, DxCall *call)
{
    uint32_t length = call->count / 2;
    Id left = build_vector(&t->b, call->args, length),
       right = build_vector(&t->b, call->args + length, length);
    Builder b = dx_float_builder(t, call->value);
    return build(&b, OpDot, call->type, WORDS(left, right));
}

/* Four lanes at a time, which is what SPIR-V multiplies. */
Id dx_op_dot_vectors(Translator *t, DxCall *call)
{
    Builder b = dx_float_builder(t, call->value);
    uint32_t length = call->operands[0]->type->count;
    Id sum = 0;
    for (uint32_t first = 0; first < length; first += 4) {
        uint32_t count = MIN(length - first, 4);
        Id factors[2];
        for (uint32_t side = 0; side < 2; side++) {
            Id lanes[4];
            for (uint32_t i = 0; i < count; i++)
                lanes[i] = dx_lane(t, call->operands[side], first + i);
            factors[side] = build_vector(&t->b, lanes, count);
        }
        Id product = build(&b, count == 1 ? OpFMul : OpDot, call->type, factors, 2);
        sum = sum ? build_binary(&b, OpFAdd, sum, product) : product;
    }
    return sum;
}

Id dx_op_reduce_vector(Translator *t, DxCall *call)
{
    Op op = (Op)call->detail;
    if (call->type == t->boolean)
        op = op == OpBitwiseAnd ? OpLogicalAnd : OpLogicalOr;
    Id result = dx_lane(t, call->operands[0], 0);
    for (uint32_t i = 1; i < call->operands[0]->type->count; i++)
        result = build_binary(&t->b, op, result, dx_lane(t, call->operands[0], i));
    return result;
}

Id dx_op_dot_halves(Translator *t, DxCall *call)
{
    Id pair = ir_type_vector(t->m, t->f32, 2);
    Id left = build_convert(&t->b, pair, build_vector(&t->b, call->args + 1, 2), false);
    Id right = build_convert(&t->b, pair, build_vector(&t->b, call->args + 3, 2), false);
    Builder b = dx_float_builder(t, call->value);
    return build_binary(&b, OpFAdd, build(&b, OpDot, t->f32, WORDS(left, right)), call->args[0]);
}

Id dx_op_dot_bytes(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityDotProduct);
    ir_require(t->m, CapabilityDotProductInput4x8BitPacked);
    Id product = dx_emit(t, call->detail, t->u32, call->args[1], call->args[2],
                         PackedVectorFormatPackedVectorFormat4x8Bit);
    return build_binary(&t->b, OpIAdd, product, call->args[0]);
}

/* Vulkan's bit instructions take 32 bits. Returns how many words there are, low one first. */
static uint32_t split_words(Translator *t, Id value, bool is_signed, Id words[2])
{
    if (dx_width_of(t, value) <= 32) {
        words[0] = build_convert(&t->b, t->u32, value, is_signed);
        return 1;
    }
    Id pair = build_reinterpret(&t->b, ir_type_vector(t->m, t->u32, 2), value);
    words[0] = build_extract(&t->b, pair, 0);
    words[1] = build_extract(&t->b, pair, 1);
    return 2;
}

Id dx_op_reverse_bits(Translator *t, DxCall *call)
{
    Id words[2];
    uint32_t count = split_words(t, call->args[0], false, words);
    Id high = dx_emit(t, OpBitReverse, t->u32, words[0]);
    if (count == 2) {
        Id low = build_unary(&t->b, OpBitReverse, words[1]);
        return build_reinterpret(&t->b, call->type, build_vector(&t->b, WORDS(low, high)));
    }
    uint32_t unused = 32 - call->number->width;
    return build_convert(&t->b, call->type,
                         build_binary_with(&t->b, OpShiftRightLogical, high, unused), false);
}

Id dx_op_count_bits(Translator *t, DxCall *call)
{
    Id words[2];
    uint32_t count = split_words(t, call->args[0], false, words);
    Id low = dx_emit(t, OpBitCount, t->u32, words[0]);
    return count == 1 ? low
                      : build_binary(&t->b, OpIAdd, low, dx_emit(t, OpBitCount, t->u32, words[1]));
}

/* A search that finds nothing gives all ones, which `| 32` keeps. */
static Id search_both_words(Translator *t, GlslOp search, GlslOp choose, const Id words[2])
{
    Id low = dx_glsl(t, search, words[0]);
    return dx_glsl(t, choose, low,
                   build_binary_with(&t->b, OpBitwiseOr, dx_glsl(t, search, words[1]), 32));
}

Id dx_op_find_low_bit(Translator *t, DxCall *call)
{
    Id words[2];
    if (split_words(t, call->args[0], false, words) == 1)
        return dx_glsl(t, GlslFindILsb, words[0]);
    return search_both_words(t, GlslFindILsb, GlslUMin, words);
}

/* DXIL counts from the top. */
Id dx_op_find_high_bit(Translator *t, DxCall *call)
{
    bool is_signed = call->opcode == DxFirstbitSHi;
    Id value = call->args[0], words[2];
    if (is_signed && dx_width_of(t, value) == 64)
        value = build_binary(&t->b, OpBitwiseXor, value,
                             build_binary_with(&t->b, OpShiftRightArithmetic, value, 63));
    Id position = split_words(t, value, is_signed, words) == 1
                      ? dx_glsl(t, is_signed ? GlslFindSMsb : GlslFindUMsb, words[0])
                      : search_both_words(t, GlslFindUMsb, GlslSMax, words);
    Id from_top = build_binary(&t->b, OpISub, dx_uint(t, call->number->width - 1), position);
    return build_select(&t->b, build_compare_with(&t->b, OpIEqual, position, UINT32_MAX), position,
                        from_top);
}

/* A field that would pass bit 31 is cut short. */
Id dx_op_bit_field(Translator *t, DxCall *call)
{
    Id width = build_binary_with(&t->b, OpBitwiseAnd, call->args[0], 31);
    Id offset = build_binary_with(&t->b, OpBitwiseAnd, call->args[1], 31);
    width = dx_glsl(t, GlslUMin, width, build_binary(&t->b, OpISub, dx_uint(t, 32), offset));
    if (call->detail == OpBitFieldInsert)
        return dx_emit(t, OpBitFieldInsert, t->u32, call->args[3], call->args[2], offset, width);
    return dx_emit(t, call->detail, t->u32, call->args[2], offset, width);
}

Id dx_op_extended_arithmetic(Translator *t, DxCall *call)
{
    Id type = ir_add(t->m, SECTION_GLOBALS, OpTypeStruct, 0, WORDS(t->u32, t->u32));
    Id both = dx_emit(t, call->detail, type, call->args[0], call->args[1]);
    Id low = build_extract(&t->b, both, 0), high = build_extract(&t->b, both, 1);
    bool is_product = call->opcode == DxIMul || call->opcode == DxUMul;
    call->members[0] = is_product ? high : low;
    call->members[1] = is_product ? low : build_convert(&t->b, t->boolean, high, false);
    return 0;
}

Id dx_op_divide(Translator *t, DxCall *call)
{
    call->members[0] = dx_divide_unsigned(t, OpUDiv, call->args[0], call->args[1]);
    call->members[1] = dx_divide_unsigned(t, OpUMod, call->args[0], call->args[1]);
    return 0;
}

static Id byte_of(Translator *t, Id word, uint32_t index, bool is_signed)
{
    Id offset = dx_uint(t, 8 * index);
    return dx_emit(t, is_signed ? OpBitFieldSExtract : OpBitFieldUExtract, t->u32, word, offset,
                   dx_uint(t, 8));
}

/* A byte of the reference that is zero does not count. */
Id dx_op_sum_differences(Translator *t, DxCall *call)
{
    Id sum = call->args[2];
    for (uint32_t i = 0; i < 4; i++) {
        Id reference = byte_of(t, call->args[0], i, false),
           source = byte_of(t, call->args[1], i, false);
        Id distance = dx_glsl(t, GlslSAbs, build_binary(&t->b, OpISub, reference, source));
        Id is_masked = build_compare_with(&t->b, OpIEqual, reference, 0);
        sum = build_binary(&t->b, OpIAdd, sum, build_select(&t->b, is_masked, reference, distance));
    }
    return sum;
}

Id dx_op_unpack_bytes(Translator *t, DxCall *call)
{
    bool is_signed = call->args[0];
    for (uint32_t i = 0; i < 4; i++)
        if (call->used >> i & 1)
            call->members[i] = build_convert(&t->b, call->type,
                                             byte_of(t, call->args[1], i, is_signed), is_signed);
    return 0;
}

Id dx_op_pack_bytes(Translator *t, DxCall *call)
{
    enum {
        TRUNCATE,
        CLAMP_UNSIGNED,
        CLAMP_SIGNED
    };
    Id word = 0;
    for (uint32_t i = 0; i < 4; i++) {
        Id value = build_convert(&t->b, t->u32, call->args[i + 1], true);
        if (call->args[0] != TRUNCATE) {
            uint32_t least = call->args[0] == CLAMP_SIGNED ? 0u - 128 : 0;
            Id low = dx_uint(t, least);
            value = dx_glsl(t, GlslSClamp, value, low, dx_uint(t, least + 255));
        }
        Id offset = dx_uint(t, 8 * i);
        word = i ? dx_emit(t, OpBitFieldInsert, t->u32, word, value, offset, dx_uint(t, 8)) : value;
    }
    return word;
}

Id dx_op_cast(Translator *t, DxCall *call)
{
    return dx_cast(t, (LlvmCast)call->detail, call->number, call->value->type, call->args[0]);
}

Id dx_op_make_double(Translator *t, DxCall *call)
{
    return build_reinterpret(&t->b, call->type, build_vector(&t->b, call->args, 2));
}

Id dx_op_split_double(Translator *t, DxCall *call)
{
    split_words(t, call->args[0], false, call->members);
    return 0;
}

Id dx_op_unpack_half(Translator *t, DxCall *call)
{
    return dx_half_to_float(t, call->args[0]);
}

/* Direct3D rounds toward zero, and a driver as it likes: step back if it went away from zero. */
Id dx_op_pack_half(Translator *t, DxCall *call)
{
    Id value = call->args[0], bits = dx_float_to_half(t, value);
    if (!dx_guards(t))
        return bits;
    dx_keep_special_floats(t, value);
    Id rounded = dx_glsl(t, GlslFAbs, dx_half_to_float(t, bits));
    Id grew = build_compare(&t->b, OpFOrdGreaterThan, rounded, dx_glsl(t, GlslFAbs, value));
    return build_select(&t->b, grew, build_binary_with(&t->b, OpISub, bits, 1), bits);
}

Id dx_op_derivative(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityDerivativeControl);
    dx_use_quads(t);
    Id result =
        dx_emit(t, call->detail, t->f32, build_convert(&t->b, t->f32, call->args[0], false));
    return build_convert(&t->b, call->type, result, false);
}
