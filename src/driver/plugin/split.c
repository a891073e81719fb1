/* Splitting blocks and adding an `if`, with uses and dominators kept up to date. */
#include "driver/plugin/host.h"

/* An OpLoopMerge must stay in the block that the back edge leads to, so the code moves out. */
static void empty_loop_header(Host *h, Id header)
{
    Module *m = h->m;
    Id merge = ir_merge_inst(m, header), terminator = ir_terminator(m, header);
    IdVec users = host_list_start(h);
    host_list_add(h, &users, merge);
    for (spk_use use = {0}; host_next_use(h, header, &use);)
        if (ir_op(m, use.user) == OpPhi)
            host_list_add(h, &users, use.user);
    vec_foreach(const Id, user, &users)
        live_uses_drop_user(h, *user);

    Id body = ir_split_loop_header(m, header);
    vec_foreach(const Id, user, &users)
        live_uses_add_user(h, *user);
    flow_note_split(h, header, body);
    if (ir_parent(m, terminator) != body)
        flow_note_split(h, body, ir_parent(m, terminator));
    flow_note_placed(h, merge);
    flow_note_placed(h, ir_terminator(m, header));
    flow_note_placed(h, ir_block_exit(m, body));
    if (ir_merge_inst(m, body))
        flow_note_placed(h, terminator);
}

/* Returns the new block, and leaves the old one without a terminator. */
static Id cut(Host *h, Id at, Id *head)
{
    Module *m = h->m;
    const Inst *inst = host_expect_editable(h, at);
    if (!is_in_block(m, at) || inst->op == OpPhi || op_is_variable(inst->op))
        host_fail(h, at, "a block can be split only after its phis and variables");
    Id block = inst->parent;
    host_check_block(h, block);
    host_touch(h);
    h->moved_code = true;
    if (op_is_merge(inst->op))
        at = ir_terminator(m, block);
    if (ir_op(m, ir_merge_inst(m, block)) == OpLoopMerge) {
        empty_loop_header(h, block);
        if (ir_parent(m, at) == block)
            host_fail(h, at, "a block can be split only after its phis and variables");
    }
    *head = ir_parent(m, at);
    if (at == ir_terminator(m, *head))
        at = ir_block_exit(m, *head);

    Id tail = ir_add_block(m, ir_parent(m, *head), *head);
    for (Id next; at; at = next) {
        next = ir_next(m, at);
        ir_append(m, tail, at);
    }
    /* By its uses, as a successor's phis may have very many entries to search. */
    for (spk_use use = {0}; host_next_use(h, *head, &use);)
        if (ir_op(m, use.user) == OpPhi && use.operand % 2)
            live_uses_assign(h, use.user, use.operand, tail);
    flow_note_split(h, *head, tail);
    return tail;
}

Id host_split_block(Host *h, Id at)
{
    Id head, tail = cut(h, at, &head);
    host_emit(h, (Place){head, 0}, at, OpBranch, 0, WORDS(tail));
    return tail;
}

static Id add_arm(Host *h, Id head, Id merge, Id source)
{
    Id arm = ir_add_block(h->m, ir_parent(h->m, head), ir_prev(h->m, merge));
    flow_note_arm(h, head, arm);
    return host_emit(h, (Place){arm, 0}, source, OpBranch, 0, WORDS(merge));
}

void host_add_if(Host *h, Id at, Id condition, bool with_else, spk_if *made)
{
    Module *m = h->m;
    host_expect_pointer(h, made, "made");
    if (ir_op(m, host_expect_result(h, condition)->type) != OpTypeBool)
        host_fail(h, condition, "the condition is not a boolean");
    Id head, merge = cut(h, at, &head);
    Id then_exit = add_arm(h, head, merge, at);
    Id else_exit = with_else ? add_arm(h, head, merge, at) : 0;
    Id otherwise = with_else ? ir_parent(m, else_exit) : merge;
    host_emit(h, (Place){head, 0}, at, OpSelectionMerge, 0, WORDS(merge, 0));
    Id branch = host_emit(h, (Place){head, 0}, at, OpBranchConditional, 0,
                          WORDS(condition, ir_parent(m, then_exit), otherwise));
    *made = (spk_if){then_exit, with_else ? else_exit : branch, merge};
}

Id host_add_phi(Host *h, const spk_if *made, Id then_value, Id else_value)
{
    host_expect_pointer(h, made, "made");
    host_expect_op(h, made->merge, OpLabel);
    Id then_block = host_expect(h, made->then_exit)->parent;
    Id else_block = host_expect(h, made->else_exit)->parent;
    Id type = host_expect_result(h, then_value)->type;
    if (host_expect_result(h, else_value)->type != type)
        host_fail(h, else_value, "the two values differ in type");
    return host_build(h, made->merge, OpPhi, type,
                      WORDS(then_value, then_block, else_value, else_block));
}
