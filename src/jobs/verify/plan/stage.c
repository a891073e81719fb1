#include "jobs/verify/plan/stage.h"
#include "analysis/layout.h"

#include "ir/ir.h"

VkShaderStageFlagBits stage_bit(StageKind kind)
{
    return (VkShaderStageFlagBits)stage_vulkan_bit(kind);
}

void side_analyze(Side *side)
{
    const Stage *next = NULL;
    for (uint32_t kind = RUNNABLE_KINDS; kind--;) {
        Stage *stage = side->stages[kind];
        if (!stage)
            continue;
        Module *m = stage->m;
        stage->function = ir_view_entry_point(m, stage->entry_point).function;
        if (!interface_slots(m, stage->entry_point, StorageClassInput, m->arena, &stage->inputs) ||
            !interface_slots(m, stage->entry_point, StorageClassOutput, m->arena, &stage->outputs))
            fail(m->context, SPK_UNSUPPORTED, "no device takes the interface of %s's %s shader",
                 side->name, stage_name(stage->kind));
        stage->access = access_analyze(m, stage->entry_point, m->arena);
        stage_find_hints(stage, next);
        next = stage;
    }
}

Stage *side_stage_before(const Side *side, StageKind kind)
{
    for (uint32_t before = kind; before--;)
        if (side->stages[before])
            return side->stages[before];
    return NULL;
}

bool stage_needs_full_subgroups(const Stage *stage)
{
    return ir_has_capability(stage->m, CapabilityCooperativeMatrixKHR) &&
           stage->m->version < VERSION(1, 6) && stage_has_workgroups(stage);
}

bool stage_has_mode(const Stage *stage, uint32_t mode)
{
    return ir_find_execution_mode(stage->m, stage->function, mode) != 0;
}

uint32_t stage_mode_value(const Stage *stage, uint32_t mode)
{
    Id declaration = ir_find_execution_mode(stage->m, stage->function, mode);
    return OPERAND_OR_ZERO(stage->m, declaration, ModeOperands, values);
}

bool stage_uses_slot(const Stage *stage, const InterfaceSlot *slot)
{
    bool has_initializer = ir_op(stage->m, slot->variable) == OpVariable &&
                           ir_initializer(stage->m, slot->variable) &&
                           slot->built_in == INTERFACE_NONE;
    return has_initializer || flow_marks(&stage->access, slot->variable, slot->member);
}

const InterfaceSlot *stage_find_built_in(const Stage *stage, const SlotVec *slots,
                                         uint32_t built_in)
{
    vec_foreach(const InterfaceSlot, slot, slots)
        if (slot->built_in == built_in && stage_uses_slot(stage, slot))
            return slot;
    return NULL;
}

Scalar scalar_of_type(const Module *m, Id type)
{
    Id element = innermost_element(m, type);
    const Inst *scalar = ir_inst(m, ir_scalar_type(m, element));
    if (scalar->op != OpTypeInt && scalar->op != OpTypeFloat)
        return SCALAR_NONE;
    uint32_t width = as_number_type(scalar)->width;
    if (width != 8 && width != 16 && width != 32 && width != 64)
        return SCALAR_NONE;
    uint32_t order = lowest_bit_index(width / 8);
    if (ir_is_ieee_float(m, element) && order)
        return (Scalar)(SCALAR_F16 + order - 1);
    /* Floats of another encoding count as their bits. */
    bool is_signed = scalar->op == OpTypeInt && as_int_type(scalar)->is_signed;
    return (Scalar)((is_signed ? SCALAR_I8 : SCALAR_U8) + order);
}
