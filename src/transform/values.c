#include "transform/values.h"

#include "analysis/memory.h"

enum {
    TYPE_SEARCH_BUDGET =
        1024, /* types form a DAG, which a plain walk could take for ever to cover */
    LONGEST_HANDLE_CHAIN = 16
};

IndexMap value_map(const Module *m)
{
    IndexMap map = map_make(&m->context->scratch, m->id_count + m->id_count / 2);
    map.arena = m->arena;
    return map;
}

uint32_t value_traits_slow(const Module *m, Id id)
{
    uint32_t traits = 0;
    ir_foreach_annotation(m, id, annotation) {
        DecorationView view;
        if (!ir_view_decoration(m, annotation, &view))
            continue;
        traits |= view.kind == DecorationRelaxedPrecision ? TRAIT_RELAXED
                  : view.kind == DecorationNoContraction  ? TRAIT_NO_CONTRACTION
                  : view.kind == DecorationNonUniform     ? TRAIT_NON_UNIFORM
                                                          : TRAIT_OTHER;
    }
    return traits;
}

bool value_replace(Module *m, Id id, Id value)
{
    value = ir_resolve(m, value);
    if (value == id) /* as unreachable code may say */
        value = ir_undef(m, ir_type_of(m, id));
    if (value_traits(m, id) & TRAIT_NON_UNIFORM && !(value_traits(m, value) & TRAIT_NON_UNIFORM) &&
        !ir_is_constant(m, value)) {
        bool was_phi = ir_op(m, id) == OpPhi;
        if (was_phi)
            ir_insert_before(m, ir_block_body(m, ir_parent(m, id)), id);
        ir_rewrite(m, id, OpCopyObject, WORDS(value));
        return false;
    }
    ir_replace(m, id, value);
    return true;
}

bool value_works_by_lane(const Module *m, const Inst *inst)
{
    uint32_t glsl = ir_glsl_op(m, inst);
    if (glsl)
        return glsl <= GlslInverseSqrt || (glsl >= GlslFMin && glsl <= GlslFma) ||
               glsl == GlslLdexp || (glsl >= GlslFindILsb && glsl <= GlslFindUMsb) ||
               (glsl >= GlslNMin && glsl <= GlslNClamp);
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_ARITHMETIC: return inst->op <= OpVectorTimesScalar || inst->op == OpFmaKHR;
    case CLASS_CONVERSION:
        return inst->op <= OpQuantizeToF16 ||
               (inst->op == OpBitcast && ir_scalar_width(m, inst->type) &&
                ir_scalar_width(m, inst->type) == ir_scalar_width(m, ir_type_of(m, inst->args[0])));
    case CLASS_RELATIONAL_AND_LOGICAL: return inst->op != OpAny && inst->op != OpAll;
    case CLASS_BIT:
    case CLASS_DERIVATIVE: return true;
    default: return inst->op == OpPhi || inst->op == OpCopyObject;
    }
}

static bool is_physical_pointer(const Module *m, Id type)
{
    return ir_is_pointer_type(m, type) && ir_arg(m, type, 0) == StorageClassPhysicalStorageBuffer;
}

static bool holds_only_data(const Module *m, Id type, uint32_t *budget)
{
    const Inst *inst = ir_inst(m, type);
    if (ir_is_pointer_type(m, type))
        return is_physical_pointer(m, type) || ir_has_capability(m, CapabilityAddresses);
    if (inst->op != OpTypeStruct && inst->op != OpTypeArray)
        return !ir_is_opaque_type(m, type);
    if (!*budget)
        return false;
    --*budget;
    for (uint32_t i = 0; i < (inst->op == OpTypeStruct ? inst->count : 1u); i++)
        if ((!i || inst->args[i] != inst->args[i - 1]) &&
            !holds_only_data(m, inst->args[i], budget))
            return false;
    return true;
}

bool type_allows_phi(const Module *m, Id type)
{
    uint32_t budget = TYPE_SEARCH_BUDGET;
    return holds_only_data(m, type, &budget);
}

bool type_allows_arithmetic(const Module *m, Id type)
{
    const Inst *scalar = ir_inst(m, ir_scalar_type(m, type));
    if (scalar->op == OpTypeInt)
        return scalar->args[0] == 8    ? ir_has_capability(m, CapabilityInt8)
               : scalar->args[0] == 16 ? ir_has_capability(m, CapabilityInt16)
                                       : scalar->args[0] == 32 || scalar->args[0] == 64;
    if (ir_is_ieee_float(m, type))
        return scalar->args[0] == 16 ? ir_has_capability(m, CapabilityFloat16)
                                     : scalar->args[0] == 32 || scalar->args[0] == 64;
    return scalar->op == OpTypeBool;
}

Id value_add_variable(Module *m, Id function, Id type)
{
    Id variable = ir_add_local(m, function, type);
    while (ir_op(m, type) == OpTypeArray)
        type = ir_element_type(m, type, 0);
    if (is_physical_pointer(m, type))
        ir_add_decoration(m, variable, DecorationAliasedPointer);
    return variable;
}

static bool is_repeatable_handle(const Module *m, const Inst *inst)
{
    if (inst->op != OpLoad && inst->op != OpSampledImage && inst->op != OpImage &&
        inst->op != OpCopyObject)
        return false;
    uint32_t type_op = ir_op(m, inst->type);
    if (type_op != OpTypeImage && type_op != OpTypeSampler && type_op != OpTypeSampledImage)
        return false;
    return inst->op != OpLoad || (ir_storage_of(m, inst->args[0]) == StorageClassUniformConstant &&
                                  memory_access_is_plain(inst));
}

static void localize_operands(Module *m, Id user, uint32_t depth)
{
    const Inst *inst = ir_inst(m, user);
    ir_foreach_id(inst, ref) {
        const Inst *handle = ir_inst(m, *ref);
        if (handle->parent == inst->parent || !is_repeatable_handle(m, handle))
            continue;
        Id copy = ir_clone(m, handle);
        ir_inst(m, copy)->location = inst->location;
        ir_insert_before(m, user, copy);
        ir_copy_annotations(m, *ref, copy);
        *ref = copy;
        if (depth < LONGEST_HANDLE_CHAIN)
            localize_operands(m, copy, depth + 1);
    }
}

void value_localize_handles(Module *m, Id function)
{
    if (ir_first(m, function) == ir_last(m, function))
        return;
    ir_foreach(m, function, block) {
        ir_foreach(m, block, id) {
            const Inst *inst = ir_inst(m, id);
            uint32_t group = grammar_instruction(inst->op)->instruction_class;
            if (group == CLASS_IMAGE || group == CLASS_RESERVED)
                localize_operands(m, id, 0);
        }
    }
}

Id value_split_copy(Module *m, Id copy)
{
    const Inst *inst = ir_inst(m, copy);
    Id type = ir_pointee_of(m, inst->args[0]);
    if (inst->count != 2 || !type || type != ir_pointee_of(m, inst->args[1]))
        return 0;
    Builder b = builder_before(m, copy);
    Id load = build_load(&b, inst->args[1]);
    ir_rewrite(m, copy, OpStore, WORDS(inst->args[0], load));
    return load;
}
