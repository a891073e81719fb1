/* Changing, moving, replacing and erasing instructions for a plugin. */
#include "driver/plugin/host.h"

/* An interface may still list erased variables, which a rewrite would refuse. */
static WordVec current_operands(Host *h, Id id, const uint32_t *extra, size_t extra_count)
{
    const Module *m = h->m;
    Inst *inst = ir_inst(m, id);
    ir_resolve_args(m, inst);
    WordVec words = host_join_words(h, inst->args, inst->count, extra, extra_count);
    if (inst->op != OpEntryPoint || !extra_count)
        return words;
    uint32_t kept = inst->count - ir_view_entry_point(m, id).interface_count;
    for (uint32_t i = kept; i < words.count; i++)
        if (i >= inst->count || !ir_is_erased(m, words.data[i]))
            words.data[kept++] = words.data[i];
    words.count = kept;
    return words;
}

static bool may_become(const Module *m, const Inst *inst, const Inst *draft)
{
    if (inst->op == OpFunction || inst->op == OpLabel || inst->op == OpExtInstImport)
        return false;
    if (is_annotation(inst))
        return draft->op == inst->op && annotation_target(draft) == annotation_target(inst);
    if (is_section(inst->parent) && inst->parent != SECTION_GLOBALS &&
        inst->parent != SECTION_EXECUTION_MODES)
        return draft->op == inst->op;
    return host_may_hold(m, inst->parent, draft->op) && ir_has_result(draft) == ir_has_result(inst);
}

void host_rewrite(Host *h, Id id, uint32_t op, Id type, const uint32_t *operands, size_t count)
{
    Inst *inst = host_expect_editable(h, id);
    Inst draft = host_draft(h, op, type, operands, count);
    if (!may_become(h->m, inst, &draft))
        host_fail(h, id, "this cannot be made into that %s; erase it and add another", op_name(op));
    host_note_edit(h, id);
    live_uses_drop_user(h, id);
    inst->type = type;
    ir_rewrite(h->m, id, op, draft.args, draft.count);
    live_uses_add_user(h, id);
    host_note_edit(h, id);
}

void host_append_operands(Host *h, Id id, const uint32_t *operands, size_t count)
{
    const Inst *inst = host_expect_editable(h, id);
    WordVec words = current_operands(h, id, operands, count);
    host_rewrite(h, id, inst->op, inst->type, words.data, words.count);
}

/* Which other operands are ids depends on the set of an extended instruction. */
static void set_id_operand(Host *h, Id id, uint32_t index, Id value)
{
    const Inst *inst = ir_inst(h->m, id);
    if (index == SPK_RESULT_TYPE)
        host_expect_type(h, value);
    else
        host_expect_result(h, value);
    if (index == 0 && is_annotation(inst))
        host_fail(h, id, "a name or decoration cannot change its target");
    if (index == 0 && op_is_ext_inst(inst->op) &&
        host_expect_op(h, value, OpExtInstImport)->ext_set != ir_ext_set(h->m, inst))
        host_fail(h, id, "only rewrite can change the set of an extended instruction");
    live_uses_assign(h, id, index, value);
    bool is_condition = index == 0 && (inst->op == OpBranchConditional || inst->op == OpSwitch);
    if (is_condition || inst->op == OpReturnValue)
        host_touch(h);
    else
        host_note_edit(h, id);
}

void host_set_operand(Host *h, Id id, uint32_t index, uint32_t word)
{
    Inst *inst = host_expect_editable(h, id);
    if (index == SPK_RESULT_TYPE ? !inst->type : index >= inst->count)
        host_fail(h, id, "the instruction has no such operand");
    if (index == SPK_RESULT_TYPE || ir_arg_is_id(inst, index)) {
        set_id_operand(h, id, index, word);
    } else if (inst->op == OpFunction) {
        inst->args[index] = word;
        host_touch(h);
    } else if (inst->args[index] != word) {
        WordVec words = current_operands(h, id, NULL, 0);
        words.data[index] = word;
        host_rewrite(h, id, inst->op, inst->type, words.data, words.count);
    }
}

void host_copy_source(Host *h, Id id, Id from)
{
    Inst *inst = host_expect_editable(h, id);
    const Inst *source = host_expect(h, from);
    if (!is_in_block(h->m, id) || !is_in_block(h->m, from))
        host_fail(h, id, "both instructions must be in blocks");
    inst->location = source->location;
    host_touch(h);
}

void host_move(Host *h, Id id, Id where)
{
    Module *m = h->m;
    const Inst *inst = host_expect_editable(h, id);
    Place place = host_find_place(h, where, inst->op);
    if (place.before == id)
        return;
    host_note_edit(h, id);
    h->moved_code = true;
    ir_insert(m, place.container, place.before, id);
    if (is_in_block(m, id))
        flow_note_placed(h, id);
    host_note_edit(h, id);
}

void host_replace_uses(Host *h, Id id, Id replacement)
{
    host_expect_editable(h, id);
    host_expect_result(h, replacement);
    if (id == replacement)
        return;
    for (spk_use use = {0}; host_next_use(h, id, &use);) {
        if (use.user == replacement)
            continue;
        host_expect_editable(h, use.user);
        set_id_operand(h, use.user, use.operand, replacement);
    }
}

/* Recurses from a function to its blocks to their instructions. */
static void drop_uses(Host *h, Id id)
{
    const Module *m = h->m;
    live_uses_drop_user(h, id);
    if (!is_annotation(ir_inst(m, id)))
        ir_foreach_annotation(m, id, annotation)
            live_uses_drop_user(h, annotation);
    if (ir_op(m, id) == OpFunction)
        ir_foreach_param(m, id, param)
            drop_uses(h, param);
    if (ir_op(m, id) == OpFunction || ir_op(m, id) == OpLabel)
        ir_foreach(m, id, child)
            drop_uses(h, child);
}

/* Debug information can do without a variable or a function, but not without its constants. */
static bool stays_for_debug_info(Host *h, Id id)
{
    const Inst *inst = ir_inst(h->m, id);
    return is_section(inst->parent) && ir_has_result(inst) && !op_is_variable(inst->op) &&
           inst->op != OpFunction && live_uses_debug_needs(h, id);
}

void host_erase(Host *h, Id id)
{
    const Inst *inst = host_expect_editable(h, id);
    if (inst->op == OpMemoryModel)
        host_fail(h, id, "a module must keep its OpMemoryModel");
    if (stays_for_debug_info(h, id))
        return;
    bool is_capability = inst->parent == SECTION_CAPABILITIES;
    host_note_edit(h, id);
    drop_uses(h, id);
    ir_erase(h->m, id);
    if (is_capability)
        ir_refresh_capabilities(h->m);
}

/* A value in a block is replaced in constant time, by forwarding. That would not do for labels,
 * types and the like, which the host reads without resolving them. */
void host_replace(Host *h, Id id, Id replacement)
{
    host_expect_result(h, id);
    host_expect_editable(h, id);
    const Inst *value = host_expect_result(h, replacement);
    if (id == replacement)
        return;
    if (!is_in_block(h->m, id) || !value->type || value->op == OpFunction) {
        host_replace_uses(h, id, replacement);
        host_erase(h, id);
        return;
    }
    host_note_edit(h, id);
    drop_uses(h, id);
    live_uses_hand_over(h, id, replacement);
    ir_replace(h->m, id, replacement);
}
