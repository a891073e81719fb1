/* Rewrites a function's branches as structure_plan.h has planned them. */
#include "jobs/dxil/structure/structurize.h"

#include "analysis/cfg.h"
#include "edit/builder.h"
#include "ir/ir.h"
#include "jobs/dxil/structure/structure_plan.h"

enum {
    MOST_CLEARED_LOOPS = 8 /* around one store */
};

typedef struct NodeBlocks {
    Id label;
    Id entry;       /* the first block of what the node opens */
    Id loop_header; /* of a loop */
    Id end;         /* where its region goes when it runs off its end */
    Id case_label;  /* how the switch being rewritten reaches it */
} NodeBlocks;

typedef struct Structurizer {
    Module *m;
    Id function;
    const FlowFacts *facts;
    Cfg cfg;
    StructurePlan plan;
    NodeBlocks *blocks;
    Id *join_labels;
    IndexMap loop_nodes; /* from the label of a loop's header */
    Id selector;         /* holds the join that the latest jump is bound for */
} Structurizer;

/* One way on from a branch. */
typedef struct Arm {
    uint32_t node;      /* that stands in the arm; or else */
    Id label;           /* where a break goes; or else the arm runs off the end */
    uint32_t selection; /* what the selector must hold, if anything */
} Arm;

static bool is_convergent(const Module *m, const Inst *inst)
{
    return inst->op == OpControlBarrier || inst->op == OpFunctionCall ||
           (inst->op >= OpGroupNonUniformElect && inst->op <= OpGroupNonUniformQuadSwap) ||
           ir_effect(m, inst) == EFFECT_DERIVATIVE;
}

static FlowNode describe_block(const Cfg *cfg, BlockIndex index)
{
    const CfgBlock *block = &cfg->blocks[index];
    FlowNode node = {.successors = cfg->succs + block->first_succ,
                     .successor_count = block->succ_count,
                     .predecessors = cfg->preds + block->first_pred,
                     .dominator = block->idom,
                     .is_switch =
                         cfg_terminator(cfg, index)->op == OpSwitch && block->succ_count > 1};
    cfg_foreach_pred(cfg, index, predecessor)
        node.predecessor_count += cfg_is_reachable(cfg, predecessor);
    ir_foreach(cfg->m, block->label, id) {
        node.weight++;
        node.is_convergent |= is_convergent(cfg->m, ir_inst(cfg->m, id));
    }
    return node;
}

static Builder new_block(const Structurizer *s)
{
    return builder_at_end(s->m, ir_add_block(s->m, s->function, 0));
}

static Id forwarding_block(const Structurizer *s, Id target)
{
    Builder b = new_block(s);
    build(&b, OpBranch, 0, WORDS(target));
    return b.block;
}

static bool is_wrapped(const Structurizer *s, Sequence sequence)
{
    return s->plan.joins[sequence.last].is_wrapped;
}

static void make_labels(Structurizer *s)
{
    for (uint32_t index = 1; index <= s->plan.node_count; index++) {
        const FlowNode *node = &s->plan.nodes[index];
        NodeBlocks *blocks = &s->blocks[index];
        blocks->entry = blocks->label = s->cfg.blocks[index].label;
        if (node->is_header || is_wrapped(s, node->shell) || is_wrapped(s, node->merges))
            blocks->entry = new_block(s).block;
    }
    for (uint32_t index = 1; index <= s->plan.join_count; index++) {
        const Join *join = &s->plan.joins[index];
        s->join_labels[index] =
            join->node && !join->onward.join ? s->blocks[join->node].entry : new_block(s).block;
    }
}

static Arm arm_of_hop(const Structurizer *s, Hop hop)
{
    return (Arm){.label = hop.is_break ? s->join_labels[hop.join] : 0};
}

static Arm arm_of_edge(const Structurizer *s, uint32_t from, uint32_t to)
{
    uint32_t target = structure_target(&s->plan, from, to);
    if (!target)
        return to > from ? (Arm){.node = to} : (Arm){.label = s->blocks[to].loop_header};
    Hop hop = structure_hop(&s->plan, s->plan.nodes[from].inner, target);
    Arm arm = arm_of_hop(s, hop);
    if (s->selector && (hop.join != target || s->plan.joins[target].onward.join))
        arm.selection = target;
    return arm;
}

/* The label to branch to for an arm that ends at `end`. */
static Id open_arm(Structurizer *s, Arm arm, Id end)
{
    if (!arm.node)
        return arm.label ? arm.label : end;
    s->blocks[arm.node].end = end;
    return s->blocks[arm.node].entry;
}

static void emit_jump(Structurizer *s, Builder *b, Arm arm, Id end)
{
    if (arm.selection)
        build_store(b, s->selector, ir_const_uint(s->m, arm.selection));
    build(b, OpBranch, 0, WORDS(open_arm(s, arm, end)));
}

/* An arm that needs no selection is free to get the other's: it makes its own before any guard. */
static void emit_selection(Structurizer *s, Builder *b, Id condition, const Arm arms[2])
{
    uint32_t selection = MAX(arms[0].selection, arms[1].selection);
    if (!selection)
        return;
    Id value = ir_const_uint(s->m, arms[0].selection ? arms[0].selection : selection);
    if (arms[0].selection && arms[1].selection)
        value = build_select(b, condition, value, ir_const_uint(s->m, arms[1].selection));
    build_store(b, s->selector, value);
}

/* If one arm never comes back, the other can follow the selection and need not nest in it. */
static uint32_t arm_to_follow(const Structurizer *s, const Arm arms[2])
{
    if (!arms[0].node || !arms[1].node)
        return 0;
    const FlowNode *first = &s->plan.nodes[arms[0].node], *second = &s->plan.nodes[arms[1].node];
    if (first->runs_off_end && second->runs_off_end)
        return 0;
    if (first->runs_off_end || second->runs_off_end)
        return arms[second->runs_off_end].node;
    return arms[second->weight > first->weight].node;
}

/* `owns_end` says that `end` is still free to be this branch's merge block. */
static void emit_two_way(Structurizer *s, Builder *b, Id condition, const Arm arms[2], Id end,
                         bool owns_end, uint32_t control)
{
    emit_selection(s, b, condition, arms);
    if (!arms[0].node && !arms[1].node && arms[0].label == arms[1].label) {
        emit_jump(s, b, (Arm){.label = arms[0].label}, end);
        return;
    }
    Id merge = owns_end ? end : 0;
    if (!merge && !arms[0].label && !arms[1].label) {
        uint32_t follower = arm_to_follow(s, arms);
        if (follower)
            merge = s->blocks[follower].entry;
        else
            merge = end = forwarding_block(s, end);
    }
    if (merge)
        build(b, OpSelectionMerge, 0, WORDS(merge, control));
    build(b, OpBranchConditional, 0,
          WORDS(condition, open_arm(s, arms[0], end), open_arm(s, arms[1], end)));
}

static Id test_selector(const Structurizer *s, Builder *b, Op comparison, uint32_t join)
{
    return build_compare_with(b, comparison, build_load(b, s->selector), join);
}

static void emit_join(Structurizer *s, uint32_t index, Id end, bool owns_end)
{
    const Join *join = &s->plan.joins[index];
    Builder b = builder_at_end(s->m, s->join_labels[index]);
    if (!join->onward.join) {
        if (join->node)
            s->blocks[join->node].end = end;
        else
            build(&b, OpUnreachable, 0, NULL, 0);
        return;
    }
    if (join->also_breaks) {
        Id leaves = test_selector(s, &b, OpULessThan, join->onward.join);
        Id exit = s->join_labels[s->plan.nodes[join->reach.loop].exits.first];
        Builder rest = new_block(s);
        build(&b, OpBranchConditional, 0, WORDS(leaves, exit, rest.block));
        b = rest;
    }
    Arm arms[2] = {{.node = join->node}, arm_of_hop(s, join->onward)};
    if (join->node)
        emit_two_way(s, &b, test_selector(s, &b, OpIEqual, index), arms, end, owns_end, 0);
    else
        emit_jump(s, &b, arms[1], end);
}

/* Emits the joins that follow a construct, and returns where the construct itself ends. */
static Id emit_sequence(Structurizer *s, Sequence sequence, Id end)
{
    bool owns_end = false;
    for (uint32_t index = sequence.last; index && index <= sequence.first; index++) {
        emit_join(s, index, end, owns_end);
        end = s->join_labels[index];
        owns_end = !s->plan.joins[index].is_wrapped;
    }
    return end;
}

/* Ends the builder's block in a wrapper whose one case is `body`, or a new block. */
static void emit_wrapper(Structurizer *s, Builder *b, Sequence sequence, Id body)
{
    if (!body)
        body = new_block(s).block;
    build(b, OpSelectionMerge, 0, WORDS(s->join_labels[sequence.last], 0));
    build(b, OpSwitch, 0, WORDS(ir_const_uint(s->m, 0), body));
    b->block = body;
}

static void emit_loop_header(Structurizer *s, Builder *b, uint32_t index, Id body)
{
    const FlowNode *node = &s->plan.nodes[index];
    s->blocks[index].loop_header = b->block;
    map_set(&s->loop_nodes, b->block, index);
    Id continue_target = s->join_labels[node->continue_join];
    if (!node->latch)
        ir_add(s->m, continue_target, OpBranch, 0, WORDS(b->block));
    uint32_t hints = 0;
    for (uint32_t i = 0; i < node->predecessor_count; i++) {
        uint32_t from = node->predecessors[i];
        if (from < index)
            continue;
        /* DXC may have split the edge, and left the hint on the branch before. */
        const FlowNode *latch = &s->plan.nodes[from];
        hints |= map_get(&s->facts->hints, s->blocks[from].label);
        if (latch->successor_count == 1 && latch->predecessor_count == 1 &&
            s->plan.nodes[latch->dominator].natural_loop == index)
            hints |= map_get(&s->facts->hints, s->blocks[latch->dominator].label);
    }
    if (!body)
        body = new_block(s).block;
    build(b, OpLoopMerge, 0,
          WORDS(s->join_labels[node->exits.first], continue_target,
                hints & BRANCH_DONT_UNROLL ? LoopControlDontUnrollMask : 0));
    build(b, OpBranch, 0, WORDS(body));
    b->block = body;
}

/* Emits all that the node opens and all joins after it. Returns where its own branch ends. */
static Id emit_constructs(Structurizer *s, uint32_t index)
{
    const FlowNode *node = &s->plan.nodes[index];
    Id label = s->blocks[index].label, end = emit_sequence(s, node->shell, s->blocks[index].end);
    bool wraps_branch = is_wrapped(s, node->merges);
    Builder b = builder_at_end(s->m, s->blocks[index].entry);
    if (is_wrapped(s, node->shell))
        emit_wrapper(s, &b, node->shell, node->is_header || wraps_branch ? 0 : label);
    if (node->is_header) {
        emit_sequence(s, node->exits, end);
        if (is_wrapped(s, node->exits))
            emit_wrapper(s, &b, node->exits, 0);
        emit_loop_header(s, &b, index, wraps_branch ? 0 : label);
        end = s->join_labels[node->continue_join];
    }
    if (wraps_branch)
        emit_wrapper(s, &b, node->merges, label);
    return emit_sequence(s, node->merges, end);
}

static void rewrite_switch(Structurizer *s, uint32_t index, Id terminator, Id end, uint32_t control)
{
    cfg_foreach_succ(&s->cfg, index, successor) {
        Arm arm = arm_of_edge(s, index, successor);
        Id *label = &s->blocks[successor].case_label;
        if (arm.label || arm.selection) {
            Builder b = new_block(s);
            emit_jump(s, &b, arm, end);
            *label = b.block;
        } else {
            *label = open_arm(s, arm, end);
        }
    }
    Inst *inst = ir_inst(s->m, terminator);
    ir_foreach_target(inst, target)
        *target = s->blocks[cfg_index(&s->cfg, *target)].case_label;
    Builder b = builder_before(s->m, terminator);
    build(&b, OpSelectionMerge, 0, WORDS(end, control));
}

static void rewrite_node(Structurizer *s, uint32_t index)
{
    const FlowNode *node = &s->plan.nodes[index];
    Id end = emit_constructs(s, index), label = s->blocks[index].label;
    Id terminator = ir_terminator(s->m, label);
    uint32_t control = map_get(&s->facts->hints, label) & (BRANCH_FLATTEN | BRANCH_DONT_FLATTEN);
    if (node->is_switch) {
        rewrite_switch(s, index, terminator, end, control);
    } else if (node->successor_count) {
        Builder b = builder_before(s->m, terminator);
        Arm arms[2] = {arm_of_edge(s, index, node->successors[0])};
        if (node->successor_count == 1) {
            emit_jump(s, &b, arms[0], end);
        } else {
            arms[1] = arm_of_edge(s, index, node->successors[1]);
            bool owns_end = node->merges.first && !s->plan.joins[node->merges.first].is_wrapped;
            Id condition = ir_as_conditional(s->m, terminator)->condition;
            emit_two_way(s, &b, condition, arms, end, owns_end, control);
        }
        ir_erase(s->m, terminator);
    }
}

static void clear_at_start(Module *m, Id block, Id variable)
{
    Builder b = builder_before(m, ir_first(m, block));
    build_store(&b, variable, ir_undef(m, ir_pointee_of(m, variable)));
}

/* A guard adds paths that are never taken. Along them a variable would keep its value from one turn
 * to the next of each loop around its store, and take a register all the while. `home` is the block
 * of the phi that it stands for, or zero. */
static void clear_in_loops(const Structurizer *s, const Cfg *cfg, BlockIndex store, Id variable,
                           Id home)
{
    BlockIndex loop = cfg->blocks[store].loop;
    for (uint32_t i = 0; loop && i < MOST_CLEARED_LOOPS; i++, loop = cfg->blocks[loop].loop) {
        uint32_t node = map_get(&s->loop_nodes, cfg->blocks[loop].label);
        if (s->blocks[node].label == home)
            continue;
        clear_at_start(s->m, cfg->blocks[loop].label, variable);
        /* Nor should it leave at the bottom, whose test is yet to move to the top. */
        Id latch = s->blocks[s->plan.nodes[node].latch].label;
        if (home && latch && latch != home)
            clear_at_start(s->m, latch, variable);
    }
}

static void clear_phi_variables(const Structurizer *s, const Cfg *cfg, BlockIndex block)
{
    ir_foreach(s->m, cfg->blocks[block].label, id) {
        if (ir_op(s->m, id) != OpStore || ir_op(s->m, ir_as_store(s->m, id)->value) == OpUndef)
            continue;
        Id variable = ir_as_store(s->m, id)->pointer;
        Id home = map_get(&s->facts->phi_homes, variable);
        if (home)
            clear_in_loops(s, cfg, block, variable, home);
    }
}

/* On those paths, too, a definition no longer comes before its use. */
static void restore_dominance(const Structurizer *s, const Cfg *cfg, BlockIndex block,
                              IndexMap *variables)
{
    Module *m = s->m;
    Id label = cfg->blocks[block].label;
    ir_foreach(m, label, id) {
        Inst *inst = ir_inst(m, id);
        ir_foreach_id(inst, operand) {
            BlockIndex home = cfg_block_of(cfg, *operand);
            if (!home || cfg_dominates(cfg, home, block))
                continue;
            Id variable = map_get(variables, *operand);
            if (!variable) {
                variable = ir_add_local(m, cfg->function, ir_type_of(m, *operand));
                map_set(variables, *operand, variable);
                Builder after = builder_before(m, ir_next(m, *operand));
                build_store(&after, variable, *operand);
                clear_in_loops(s, cfg, home, variable, 0);
            }
            Builder b = builder_before(m, inst->next ? id : ir_block_exit(m, label));
            *operand = build_load(&b, variable);
        }
    }
}

static void finish(Structurizer *s, Arena *arena)
{
    Module *m = s->m;
    for (BlockIndex block = s->plan.node_count + 1; block <= s->cfg.count; block++)
        ir_erase(m, s->cfg.blocks[block].label);
    Cfg cfg = cfg_of(m, s->function);
    for (BlockIndex block = CFG_ENTRY; block <= cfg.count; block++)
        ir_append(m, s->function, cfg.blocks[block].label);
    IndexMap variables = map_make(arena, 0);
    for (BlockIndex block = CFG_ENTRY; s->selector && block <= cfg.count; block++) {
        clear_phi_variables(s, &cfg, block);
        restore_dominance(s, &cfg, block, &variables);
    }
}

bool structurize(Module *m, Id function, const FlowFacts *facts)
{
    if (ir_first(m, function) == ir_last(m, function))
        return true;
    Arena *arena = &m->context->scratch;
    ArenaMark mark = arena_mark(arena);
    Structurizer s = {m, function, facts, .cfg = cfg_of(m, function)};
    uint32_t count = s.cfg.ordered_count;
    s.plan =
        (StructurePlan){.nodes = arena_zeroed(arena, FlowNode, count + 1), .node_count = count};
    for (BlockIndex block = CFG_ENTRY; block <= count; block++)
        s.plan.nodes[block] = describe_block(&s.cfg, block);

    bool is_reducible = structure_plan(&s.plan, arena);
    if (is_reducible) {
        s.blocks = arena_zeroed(arena, NodeBlocks, count + 1);
        s.join_labels = arena_zeroed(arena, Id, s.plan.join_count + 1);
        s.loop_nodes = map_make(arena, 0);
        if (s.plan.has_guards)
            s.selector = ir_add_local(m, function, ir_type_int(m, 32, false));
        make_labels(&s);
        for (uint32_t index = 1; index <= count; index++)
            rewrite_node(&s, index);
        finish(&s, arena);
    }
    arena_release(arena, mark);
    return is_reducible;
}
