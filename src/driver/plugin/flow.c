/* Control flow and calls, as a plugin edits them.
 *
 * Edges and calls are read off the instructions and their uses. Dominators and loops are computed
 * for a function when first asked for. Splitting a block or adding an `if` then updates them in
 * place, as a pass may do that between any two questions; any other change to an edge drops them.
 * For this a block's place in the dominator tree is two items in an Order, and `a` dominates `b`
 * when its two lie around those of `b`. */
#include "analysis/cfg.h"
#include "driver/plugin/host.h"

void flow_reset(Host *h)
{
    Flow *flow = &h->flow;
    vec_foreach(FunctionFlow, function, &flow->functions)
        function->is_current = false;
    flow->records.arena = h->m->arena;
    flow->items = (IndexMap){.arena = h->m->arena};
    flow->positions.count = 0;
    h->flow_edits++;
}

/* NULL unless the function's dominators and loops are up to date. */
static FunctionFlow *current_flow(const Host *h, Id function)
{
    uint32_t record = ir_op(h->m, function) == OpFunction ? map_get(&h->flow.records, function) : 0;
    FunctionFlow *flow = record ? &h->flow.functions.data[record - 1] : NULL;
    return flow && flow->is_current ? flow : NULL;
}

void flow_invalidate(Host *h, Id function)
{
    FunctionFlow *flow = current_flow(h, function);
    h->flow_edits++;
    if (flow)
        flow->is_current = false;
}

/* The pointer lasts until the next call for a block that has no record yet. */
static BlockFlow *block_flow(Host *h, Id block)
{
    Flow *flow = &h->flow;
    if (!map_get(&flow->records, block)) {
        vec_push(h->m->arena, &flow->blocks, (BlockFlow){0});
        map_set(&flow->records, block, flow->blocks.count);
    }
    return &flow->blocks.data[map_get(&flow->records, block) - 1];
}

static uint32_t add_exit(Host *h, FunctionFlow *function, Id block)
{
    vec_push(h->m->arena, &function->exit_owners, block);
    return function->exit_owners.count - 1;
}

/* Makes `block` a leaf of the dominator tree, in the same loops as `parent`. */
static BlockFlow *add_leaf(Host *h, FunctionFlow *function, BlockFlow parent, Id block)
{
    BlockFlow *leaf = block_flow(h, block);
    *leaf = parent;
    leaf->enter = order_insert_after(h->m->arena, &function->tour, parent.enter);
    leaf->leave = order_insert_after(h->m->arena, &function->tour, leaf->enter);
    leaf->idom_exit = parent.exit;
    leaf->exit = add_exit(h, function, block);
    return leaf;
}

static void take_from_cfg(Host *h, FunctionFlow *function, const Cfg *cfg)
{
    function->tour.count = function->exit_owners.count = 0;
    add_exit(h, function, 0);
    for (BlockIndex b = CFG_ENTRY; b <= cfg->count; b++) {
        const CfgBlock *block = &cfg->blocks[b];
        if (!cfg_is_reachable(cfg, b)) {
            *block_flow(h, block->label) = (BlockFlow){0};
            continue;
        }
        Id idom = cfg->blocks[block->idom].label;
        BlockFlow parent = idom ? *block_flow(h, idom) : (BlockFlow){0};
        BlockFlow *flow = add_leaf(h, function, parent, block->label);
        const CfgBlock *loop = &cfg->blocks[cfg_is_loop_header(cfg, b) ? b : block->loop];
        flow->loop = loop->label;
        flow->outer_loop = cfg->blocks[loop->loop].label;
    }
    function->is_current = true;
}

Cfg host_cfg(Host *h, Id function)
{
    ir_foreach(h->m, function, block)
        host_check_block(h, block);
    ir_flow_changed(h->m, function); /* a plugin may assign any operand */
    return cfg_of(h->m, function);
}

static FunctionFlow *function_flow(Host *h, Id function)
{
    FunctionFlow *current = current_flow(h, function);
    if (current)
        return current;
    Module *m = h->m;
    Flow *flow = &h->flow;
    Cfg cfg = host_cfg(h, function);
    if (!map_get(&flow->records, function)) {
        vec_push(m->arena, &flow->functions, (FunctionFlow){0});
        map_set(&flow->records, function, flow->functions.count);
    }
    current = &flow->functions.data[map_get(&flow->records, function) - 1];
    take_from_cfg(h, current, &cfg);
    return current;
}

void flow_note_arm(Host *h, Id head, Id arm)
{
    FunctionFlow *function = current_flow(h, ir_parent(h->m, head));
    if (function && block_flow(h, head)->enter)
        add_leaf(h, function, *block_flow(h, head), arm);
}

/* The tail takes over the head's children by taking the items that close them in. */
void flow_note_split(Host *h, Id head, Id tail)
{
    h->flow_edits++;
    map_set(&h->flow.items, tail, map_get(&h->flow.items, head));
    FunctionFlow *function = current_flow(h, ir_parent(h->m, head));
    if (!function || !block_flow(h, head)->enter)
        return;
    BlockFlow *below = block_flow(h, tail), *above = block_flow(h, head);
    *below = *above;
    below->enter = order_insert_after(h->m->arena, &function->tour, above->enter);
    above->leave = order_insert_after(h->m->arena, &function->tour, below->leave);
    function->exit_owners.data[below->exit] = tail;
    below->idom_exit = above->exit = add_exit(h, function, head);
}

void flow_note_placed(Host *h, Id id)
{
    Flow *flow = &h->flow;
    const Inst *inst = ir_inst(h->m, id);
    if (!map_get(&flow->items, inst->parent))
        return;
    uint32_t after = map_get(&flow->items, inst->prev ? inst->prev : inst->parent);
    map_set(&flow->items, id, order_insert_after(h->m->arena, &flow->positions, after));
}

static bool comes_before(Host *h, Id block, Id a, Id b)
{
    Flow *flow = &h->flow;
    if (!map_get(&flow->items, block)) {
        map_set(&flow->items, block, order_insert_after(h->m->arena, &flow->positions, 0));
        ir_foreach(h->m, block, id)
            flow_note_placed(h, id);
    }
    return order_precedes(&flow->positions, map_get(&flow->items, a), map_get(&flow->items, b));
}

Id host_block_of(Host *h, Id id)
{
    if (!id)
        return 0;
    Id block = host_expect(h, id)->op == OpLabel ? id : ir_parent(h->m, id);
    return ir_op(h->m, ir_parent(h->m, block)) == OpFunction && ir_op(h->m, block) == OpLabel
               ? block
               : 0;
}

static BlockFlow flow_at(Host *h, Id id)
{
    Id block = host_block_of(h, id);
    if (!block)
        return (BlockFlow){0};
    function_flow(h, ir_parent(h->m, block));
    return *block_flow(h, block);
}

bool host_is_reachable(Host *h, Id id)
{
    return flow_at(h, id).enter;
}

bool host_dominates(Host *h, Id a, Id b)
{
    const Module *m = h->m;
    Id a_block = host_block_of(h, a), b_block = host_block_of(h, b);
    if (!a || !b || a == b)
        return a && b;
    Id function = ir_function_of(m, a);
    if (!a_block)
        return b_block && (!function || function == ir_function_of(m, b));
    if (a_block == b_block)
        return comes_before(h, a_block, a, b);
    if (!b_block || function != ir_parent(m, b_block))
        return false;
    BlockFlow above = flow_at(h, a), below = flow_at(h, b);
    const Order *tour = &function_flow(h, function)->tour;
    return above.enter && below.enter && order_precedes(tour, above.enter, below.enter) &&
           order_precedes(tour, below.leave, above.leave);
}

Id host_immediate_dominator(Host *h, Id id)
{
    uint32_t exit = flow_at(h, id).idom_exit;
    return exit ? function_flow(h, ir_function_of(h->m, id))->exit_owners.data[exit] : 0;
}

Id host_loop(Host *h, Id id)
{
    return flow_at(h, id).loop;
}

Id host_outer_loop(Host *h, Id id)
{
    return flow_at(h, id).outer_loop;
}

const Id *host_successors(Host *h, Id block)
{
    IdVec list = host_list_start(h);
    if (block && host_expect_op(h, block, OpLabel)) {
        const Inst *terminator = ir_inst(h->m, ir_terminator(h->m, block));
        ir_foreach_target(terminator, target)
            host_list_add(h, &list, ir_resolve(h->m, *target));
    }
    return host_list_end(h, &list);
}

const Id *host_predecessors(Host *h, Id block)
{
    IdVec list = host_list_start(h);
    if (block && host_expect_op(h, block, OpLabel))
        for (spk_use use = {0}; host_next_use(h, block, &use);)
            if (op_is_branch(ir_op(h->m, use.user)))
                host_list_add(h, &list, ir_parent(h->m, use.user));
    return host_list_end(h, &list);
}

static void add_callees(Host *h, IdVec *list, Id function)
{
    const Module *m = h->m;
    ir_foreach(m, function, block)
        ir_foreach(m, block, id) {
            Id callee = ir_op(m, id) == OpFunctionCall ? as_call(ir_inst(m, id))->callee : 0;
            if (ir_op(m, callee) == OpFunction)
                host_list_add(h, list, callee);
        }
}

const Id *host_callees(Host *h, Id function)
{
    IdVec list = host_list_start(h);
    if (function && host_expect_op(h, function, OpFunction))
        add_callees(h, &list, function);
    return host_list_end(h, &list);
}

const Id *host_callers(Host *h, Id function)
{
    IdVec list = host_list_start(h);
    if (function && host_expect_op(h, function, OpFunction))
        for (spk_use use = {0}; host_next_use(h, function, &use);)
            if (ir_op(h->m, use.user) == OpFunctionCall && use.operand == 0)
                host_list_add(h, &list, ir_function_of(h->m, use.user));
    return host_list_end(h, &list);
}

const Id *host_reached_functions(Host *h, Id function)
{
    IdVec list = host_list_start(h);
    if (function && host_expect_op(h, function, OpFunction))
        host_list_add(h, &list, function);
    for (uint32_t i = 0; i < list.count; i++)
        add_callees(h, &list, list.data[i]);
    return host_list_end(h, &list);
}
