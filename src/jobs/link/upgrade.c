/* Rewriting what a later version of SPIR-V no longer allows. The longer interface lists of 1.4 come
 * about when the linked module's lists are recomputed. */
#include "analysis/layout.h"
#include "jobs/link/linker.h"

void link_upgrade_buffer_blocks(Module *m)
{
    BitSet moved = bitset_make(m->arena, 0);
    bool has_moved = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) != OpVariable || ir_storage_of(m, id) != StorageClassUniform)
            continue;
        Id pointee = ir_pointee_of(m, id), block = innermost_element(m, pointee);
        if (!ir_has_decoration(m, block, DecorationBufferBlock))
            continue;
        Id type = ir_type_pointer(m, StorageClassStorageBuffer, pointee);
        ir_inst(m, id)->type = type;
        ir_as_variable(m, id)->storage = StorageClassStorageBuffer;
        has_moved |= bitset_add(&moved, id);
    }
    ir_foreach_decoration(m, view)
        if (view.kind == DecorationBufferBlock && view.member == IR_NO_MEMBER)
            ir_rewrite(m, view.id, OpDecorate, WORDS(view.target, DecorationBlock));
    if (has_moved)
        link_retype_uses(m, &moved);
}

/* From 1.6 the two targets of a conditional branch must differ. */
static void separate_targets(Module *m, Id block)
{
    ConditionalOperands *branch = ir_as_conditional(m, ir_terminator(m, block));
    Id target = branch->if_true, merge = ir_merge_inst(m, block);
    bool is_selection = ir_op(m, merge) == OpSelectionMerge;
    if (!is_selection || ir_as_selection_merge(m, merge)->merge == target) {
        if (is_selection)
            ir_erase(m, merge);
        ir_set_branch(m, block, target);
        return;
    }
    Id detour = ir_add_block(m, ir_parent(m, block), block);
    ir_add(m, detour, OpBranch, 0, WORDS(target));
    branch->if_false = detour;
    ir_foreach_phi(m, target, phi)
        ir_phi_add(m, phi, ir_phi_value(ir_inst(m, phi), block), detour);
}

static bool is_sampled_buffer(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeSampledImage &&
           ir_as_image_type(m, ir_as_sampled_type(m, type)->image)->dim == DimBuffer;
}

static void upgrade_instruction(Module *m, Id id, uint32_t version)
{
    Inst *inst = ir_inst(m, id);
    if (inst->op == OpAtomicCompareExchangeWeak)
        inst->op = OpAtomicCompareExchange;
    if (version < VERSION(1, 6))
        return;
    if (inst->op == OpBranchConditional &&
        as_conditional(inst)->if_true == as_conditional(inst)->if_false)
        separate_targets(m, inst->parent);
    else if ((inst->op == OpSampledImage && is_sampled_buffer(m, inst->type)) ||
             (inst->op == OpImage && is_sampled_buffer(m, ir_type_of(m, as_unary(inst)->value))))
        ir_rewrite(m, id, OpCopyObject, inst->args, 1);
}

/* From 1.6 a texel buffer is an image alone. */
static void unwrap_sampled_buffers(Module *m)
{
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (is_sampled_buffer(m, id)) {
            ir_replace(m, id, ir_as_sampled_type(m, id)->image);
            changed = true;
        }
    }
    if (changed)
        ir_resolve_module(m);
}

void link_upgrade_version(Module *m, uint32_t version)
{
    uint32_t former = m->version;
    m->version = version;
    if (former == version || version < VERSION(1, 4))
        return;
    link_upgrade_buffer_blocks(m);
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            upgrade_instruction(m, id, version);
    if (former < VERSION(1, 5) && version >= VERSION(1, 5) && ir_is_structured(m))
        link_strip_local_layouts(m);
    if (version >= VERSION(1, 6))
        unwrap_sampled_buffers(m);
}
