#include "ir/constants.h"

#include "base/bounds.h"
#include "ir/types.h"

Id ir_const_scalar(Module *m, Id type, uint64_t bits)
{
    const Inst *scalar = ir_inst(m, type);
    if (scalar->op == OpTypeBool)
        return ir_intern(m, bits ? OpConstantTrue : OpConstantFalse, type, NULL, 0);
    uint32_t width = ir_scalar_width(m, type);
    bool is_signed = scalar->op == OpTypeInt && as_int_type(scalar)->is_signed;
    bits = is_signed ? (uint64_t)sign_extend(bits, width) : bits & low_bits(width);
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return ir_intern(m, OpConstant, type, words, width > 32 ? 2 : 1);
}

Id ir_const_splat(Module *m, Id type, uint64_t bits)
{
    Id scalar = ir_const_scalar(m, ir_scalar_type(m, type), bits);
    if (ir_op(m, type) != OpTypeVector)
        return scalar;
    uint32_t count = ir_lane_count(m, type);
    Id few[LIMIT_VECTOR_COMPONENTS];
    Id *parts = count <= COUNT_OF(few) ? few : arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = scalar;
    return ir_const_composite(m, type, parts, count);
}

Id ir_const_bool(Module *m, bool value)
{
    return ir_const_scalar(m, ir_type_bool(m), value);
}

Id ir_const_uint(Module *m, uint32_t value)
{
    return ir_const_scalar(m, ir_type_int(m, 32, false), value);
}

Id ir_const_int(Module *m, int32_t value)
{
    return ir_const_scalar(m, ir_type_int(m, 32, true), (uint32_t)value);
}

Id ir_const_float(Module *m, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ir_const_scalar(m, ir_type_float(m, 32), bits);
}

Id ir_const_composite(Module *m, Id type, const Id *parts, uint32_t count)
{
    return ir_intern(m, OpConstantComposite, type, parts, count);
}

Id ir_const_null(Module *m, Id type)
{
    if (ir_is_scalar_type(m, type) && ir_scalar_width(m, type) <= 64)
        return ir_const_scalar(m, type, 0);
    return ir_intern(m, OpConstantNull, type, NULL, 0);
}

Id ir_undef(Module *m, Id type)
{
    return ir_intern(m, OpUndef, type, NULL, 0);
}

bool ir_const_bits(const Module *m, Id id, uint64_t *bits)
{
    const Inst *inst = ir_inst(m, id);
    switch (inst->op) {
    case OpConstant:
        if (inst->count > 2)
            return false;
        *bits = inst->args[0] | (inst->count == 2 ? (uint64_t)inst->args[1] << 32 : 0);
        *bits &= low_bits(ir_scalar_width(m, inst->type));
        return true;
    case OpConstantTrue: *bits = 1; return true;
    case OpConstantFalse: *bits = 0; return true;
    case OpConstantNull:
        *bits = 0;
        return ir_is_scalar_type(m, inst->type) && ir_scalar_width(m, inst->type) <= 64;
    default: return false;
    }
}

bool ir_const_splat_bits(const Module *m, Id id, uint64_t *bits)
{
    const Inst *inst = ir_inst(m, id);
    if (!op_is_plain_constant(inst->op))
        return false;
    if (ir_op(m, inst->type) != OpTypeVector)
        return ir_const_bits(m, id, bits);
    *bits = 0;
    if (inst->op == OpConstantNull)
        return true;
    for (uint32_t i = 0; i < inst->count; i++) {
        uint64_t lane;
        if (!ir_arg_is_id(inst, i) || !ir_const_bits(m, inst->args[i], &lane) ||
            (i && lane != *bits))
            return false;
        *bits = lane;
    }
    return true;
}

bool ir_const_index(const Module *m, Id id, uint32_t *index)
{
    uint64_t bits;
    if (!ir_const_bits(m, id, &bits) || ir_op(m, ir_type_of(m, id)) != OpTypeInt)
        return false;
    int64_t value = sign_extend(bits, ir_scalar_width(m, ir_type_of(m, id)));
    *index = (uint32_t)value;
    return value >= 0 && value <= INT32_MAX;
}

Id ir_const_element(Module *m, Id composite, uint32_t index)
{
    const Inst *inst = ir_inst(m, composite);
    bool known = op_is_plain_constant(inst->op) || inst->op == OpUndef;
    if (!known || index >= ir_element_count(m, inst->type))
        return 0;
    Id type = ir_element_type(m, inst->type, index);
    switch (inst->op) {
    case OpConstantComposite: return ir_arg(m, composite, index);
    case OpConstantCompositeReplicateEXT: return as_unary(inst)->value;
    case OpConstantNull: return ir_const_null(m, type);
    case OpUndef: return ir_undef(m, type);
    default: return 0;
    }
}
