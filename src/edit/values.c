#include "edit/values.h"

#include "analysis/cfg.h"

#include "edit/builder.h"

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

void value_forget_if_early(Module *m, const Cfg *cfg, Id debug_info)
{
    BlockIndex b = cfg_block_of(cfg, debug_info);
    ir_resolve_args(m, ir_inst(m, debug_info));
    ir_foreach_id(ir_inst(m, debug_info), ref) {
        BlockIndex made = cfg_block_of(cfg, *ref);
        bool is_among_phis = made == b && ir_op(m, *ref) != OpPhi && ir_skip_to_phi(m, debug_info);
        if (!made || (cfg_dominates(cfg, made, b) && !is_among_phis))
            continue;
        if (ir_is_pointer_type(m, ir_type_of(m, *ref))) {
            ir_erase(m, debug_info);
            return;
        }
        *ref = ir_undef(m, ir_type_of(m, *ref));
    }
}

void value_add_traits(Module *m, Id id, uint32_t traits)
{
    if (traits & TRAIT_RELAXED)
        ir_add_decoration(m, id, DecorationRelaxedPrecision);
    if (traits & TRAIT_NO_CONTRACTION)
        ir_add_decoration(m, id, DecorationNoContraction);
    if (traits & TRAIT_NON_UNIFORM)
        ir_add_decoration(m, id, DecorationNonUniform);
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
                ir_scalar_width(m, inst->type) ==
                    ir_scalar_width(m, ir_type_of(m, as_unary(inst)->value)));
    case CLASS_RELATIONAL_AND_LOGICAL: return inst->op != OpAny && inst->op != OpAll;
    case CLASS_BIT:
    case CLASS_DERIVATIVE: return true;
    default: return inst->op == OpPhi || inst->op == OpCopyObject;
    }
}

Id value_add_variable(Module *m, Id function, Id type)
{
    Id variable = ir_add_local(m, function, type);
    while (ir_op(m, type) == OpTypeArray)
        type = ir_element_type(m, type, 0);
    if (type_is_buffer_address(m, type))
        ir_add_decoration(m, variable, DecorationAliasedPointer);
    return variable;
}

void value_inherit_alignment(Module *m, Id original, Id variable)
{
    uint32_t alignment;
    uint64_t bits;
    if (ir_decoration_value(m, original, IR_NO_MEMBER, DecorationAlignment, &alignment))
        ir_decorate(m, variable, IR_NO_MEMBER, DecorationAlignment, WORDS(alignment));
    else if (ir_decoration_value(m, original, IR_NO_MEMBER, DecorationAlignmentId, &alignment) &&
             ir_const_bits(m, alignment, &bits))
        ir_decorate(m, variable, IR_NO_MEMBER, DecorationAlignment, WORDS((uint32_t)bits));
}

Id value_split_copy(Module *m, Id copy)
{
    const Inst *inst = ir_inst(m, copy);
    Id target = as_copy(inst)->target, source = as_copy(inst)->source,
       type = ir_pointee_of(m, target);
    if (inst->count != 2 || !type || type != ir_pointee_of(m, source))
        return 0;
    Builder b = builder_before(m, copy);
    Id load = build_load(&b, source);
    ir_rewrite(m, copy, OpStore, WORDS(target, load));
    return load;
}

bool value_split_copies(Module *m, PointerFlow *flow)
{
    if (!flow->has_copies)
        return false;
    bool changed = false;
    vec_foreach(PointerUse, use, &flow->uses) {
        if (ir_op(m, use->user) != OpCopyMemory)
            continue;
        Id load = use->fate & POINTER_ESCAPES ? 0 : value_split_copy(m, use->user);
        changed |= load != 0;
        if (load && use->fate & POINTER_READ) {
            use->user = load;
        } else if (!load) {
            use->fate |= POINTER_ESCAPES;
            flow->roots.data[use->root].fate |= POINTER_ESCAPES;
        }
    }
    return changed;
}
