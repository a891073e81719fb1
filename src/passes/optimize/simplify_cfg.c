/* Tidies control flow: drops constructs that nothing needs, joins blocks that always run together
 * and bypasses empty ones. Labels are replaced rather than renamed in each phi, so that a block
 * with thousands of predecessors costs no more than they do. */
#include "analysis/constructs.h"
#include "analysis/convergence.h"
#include "edit/nest.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/pass.h"

enum {
    MOST_ROUNDS = 4
};

typedef struct Tidy {
    Module *m;
    Arena *scratch;
    Convergence convergence;

    /* For the function in hand. */
    Cfg cfg;
    BlockIndex *heads; /* for each block, the one that it was joined to, or itself */
    bool *stays_apart; /* for each merge block, whether the code before it must not run there */
    bool replaced_phis;
} Tidy;

/* A loop whose continue target is unreachable, or a switch with only a default, runs once. */
static bool runs_once(const Cfg *cfg, BlockIndex b)
{
    const CfgBlock *block = &cfg->blocks[b];
    if (!block->merge || !cfg_is_reachable(cfg, b))
        return false;
    if (block->continue_target)
        return !cfg_is_reachable(cfg, block->continue_target) && block->succ_count == 1;
    return block->succ_count == 1;
}

/* Makes a construct that runs once needless, if its breaks can become nesting. */
static bool nest_breaks(Tidy *t, BlockIndex header)
{
    const Cfg *cfg = &t->cfg;
    BlockIndex merge = cfg->blocks[header].merge;
    WordVec breaks = {0};
    if (merge <= header || cfg_is_loop_header(cfg, merge))
        return false;
    cfg_foreach_pred(cfg, merge, pred)
        if (pred > header && pred < merge)
            vec_push(t->scratch, &breaks, pred);
    Exits exits = exits_find(cfg, header, breaks, t->scratch);
    if (!exits_can_nest(&exits))
        return false;
    exits_nest(t->m, &exits, cfg->blocks[merge].label, t->scratch);
    return true;
}

static bool drop_needless_constructs(Tidy *t)
{
    Module *m = t->m;
    const Cfg *cfg = &t->cfg;
    BlockIndex nested_until = 0;
    bool changed = false;
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        const CfgBlock *block = &cfg->blocks[b];
        if (b < nested_until || !runs_once(cfg, b))
            continue;
        /* Nesting moves merge blocks, so this round must not judge what is inside any more. */
        bool has_breaks = construct_has_jump_to(cfg, b, block->merge);
        if (has_breaks && !nest_breaks(t, b))
            continue;
        if (has_breaks)
            nested_until = block->merge;
        ir_erase(m, ir_merge_inst(m, block->label));
        ir_set_branch(m, block->label, cfg->blocks[cfg->succs[block->first_succ]].label);
        changed = true;
    }
    return changed;
}

static BlockIndex sole_pred(const Cfg *cfg, BlockIndex b)
{
    bool sole = cfg->blocks[b].pred_count == 1 && cfg_is_reachable(cfg, b);
    return sole ? cfg->preds[cfg->blocks[b].first_pred] : 0;
}

/* The terminator that a block had, wherever it is now. */
static const Inst *terminator_of(const Tidy *t, BlockIndex b)
{
    return cfg_terminator(&t->cfg, t->heads[b]);
}

static bool has_role(const CfgBlock *block)
{
    return block->merge_of || block->continue_of;
}

/* Joining a merge block to the blocks that lead to it makes those run where invocations meet. */
static void find_merges_that_stay_apart(Tidy *t)
{
    const Cfg *cfg = &t->cfg;
    t->stays_apart = arena_zeroed(t->scratch, bool, cfg->count + 1);
    convergence_enter_function(&t->convergence, cfg, t->scratch);
    for (BlockIndex merge = CFG_ENTRY + 1; merge <= cfg->count; merge++) {
        BlockIndex header = cfg->blocks[merge].merge_of;
        for (BlockIndex b = header ? sole_pred(cfg, merge) : 0;
             b > header && cfg->blocks[b].succ_count == 1 && !has_role(&cfg->blocks[b]);
             b = sole_pred(cfg, b))
            t->stays_apart[merge] |= !convergence_allows_delay(&t->convergence, b, header);
    }
}

static bool can_join_loop_header(const Tidy *t, BlockIndex header, BlockIndex b)
{
    const CfgBlock *block = &t->cfg.blocks[b];
    const Inst *terminator = cfg_terminator(&t->cfg, b);
    if (block->merge || block->merge_of ||
        (terminator->op != OpBranch && terminator->op != OpBranchConditional))
        return false;
    bool is_latch = false;
    cfg_foreach_succ(&t->cfg, b, succ)
        is_latch |= succ == header;
    return !block->continue_of ||
           (block->continue_of == header && is_latch && !t->cfg.blocks[header].continue_of);
}

/* Whether `head` can absorb `b`, and so take over any part that `b` has in a construct. */
static bool can_join(const Tidy *t, BlockIndex head, BlockIndex b)
{
    const Cfg *cfg = &t->cfg;
    const CfgBlock *from = &cfg->blocks[head], *block = &cfg->blocks[b];
    if (from->merge)
        return can_join_loop_header(t, head, b);
    if (!has_role(block))
        return true;
    BlockIndex before = sole_pred(cfg, head);
    if (has_role(from) || (block->merge_of && block->continue_of) || !before ||
        terminator_of(t, before)->op == OpSwitch)
        return false;
    if (block->continue_of)
        return from->header == block->continue_of;
    return !t->stays_apart[b];
}

static void join(Tidy *t, BlockIndex head, BlockIndex b)
{
    Module *m = t->m;
    CfgBlock *into = &t->cfg.blocks[head];
    const CfgBlock *block = &t->cfg.blocks[b];
    Id loop_merge = ir_merge_inst(m, into->label);
    ir_erase(m, ir_terminator(m, into->label));
    ir_foreach_safe(m, block->label, id) {
        if (ir_op(m, id) == OpPhi) {
            t->replaced_phis = true;
            ir_rewrite(m, id, OpCopyObject, ir_inst(m, id)->args, 1);
            if (value_replace(m, id, ir_as_unary(m, id)->value))
                continue;
        }
        ir_insert(m, into->label, op_is_terminator(ir_op(m, id)) ? 0 : loop_merge, id);
    }
    ir_replace(m, block->label, into->label);
    into->merge_of |= block->merge_of;
    into->continue_of |= block->continue_of;
    t->heads[b] = head;
}

static bool join_blocks(Tidy *t)
{
    bool changed = false;
    for (BlockIndex b = 1; b <= t->cfg.count; b++)
        t->heads[b] = b;
    for (BlockIndex b = CFG_ENTRY + 1; b <= t->cfg.count; b++) {
        BlockIndex pred = sole_pred(&t->cfg, b);
        ir_fetch_ahead(t->m, t->cfg.blocks[b].label);
        if (pred && terminator_of(t, pred)->op == OpBranch && can_join(t, t->heads[pred], b)) {
            join(t, t->heads[pred], b);
            changed = true;
        }
    }
    return changed;
}

static bool holds_only_a_branch(const Module *m, Id label)
{
    ir_foreach(m, label, id)
        if (!ir_is_debug_info(m, ir_inst(m, id)))
            return ir_op(m, id) == OpBranch;
    return false;
}

static bool bypass_if_empty(Tidy *t, BlockIndex b)
{
    Module *m = t->m;
    const CfgBlock *block = &t->cfg.blocks[b];
    BlockIndex pred = sole_pred(&t->cfg, b);
    if (t->heads[b] != b || !pred || has_role(block) || !holds_only_a_branch(m, block->label))
        return false;
    Id from = t->cfg.blocks[t->heads[pred]].label;
    Id target = ir_resolve(m, as_branch(terminator_of(t, b))->target);
    const Inst *branch = terminator_of(t, pred);
    if (cfg_index(&t->cfg, target) <= b)
        return false;

    if (branch->op == OpSwitch) {
        Id merge = OPERAND_OR_ZERO(m, ir_merge_inst(m, from), AnyMergeOperands, merge);
        if (target != ir_resolve(m, merge) || ir_skip_to_phi(m, ir_first(m, target)))
            return false;
        ir_replace(m, block->label, target);
        return true;
    }
    if (branch->op != OpBranchConditional ||
        ir_resolve(m, as_conditional(branch)->if_true) == target ||
        ir_resolve(m, as_conditional(branch)->if_false) == target)
        return false;
    /* SPIRV-Cross takes an edge from a selection's header to a continue target for an empty arm. */
    if (t->cfg.blocks[cfg_index(&t->cfg, target)].continue_of &&
        ir_op(m, ir_merge_inst(m, from)) == OpSelectionMerge)
        return false;
    ir_retarget(m, from, block->label, target);
    ir_replace(m, block->label, from); /* as the target's phis name it */
    return true;
}

static Changes tidy_function(void *state, Id function)
{
    Tidy *t = state;
    Module *m = t->m;
    if (ir_has_one_block(m, function))
        return 0;
    bool changed = false;
    t->cfg = pruned_cfg(m, function, &changed);
    t->replaced_phis = false;
    /* Dropping one construct can free the one around it. */
    for (uint32_t round = 0; round < MOST_ROUNDS && drop_needless_constructs(t); round++) {
        t->cfg = prune_after_branch_changes(m, function);
        changed = true;
    }
    Changes changes = changed ? CHANGED_VALUES | CHANGED_USES : 0;

    find_merges_that_stay_apart(t);
    t->heads = arena_array(t->scratch, BlockIndex, t->cfg.count + 1);
    changed = join_blocks(t);
    for (BlockIndex b = CFG_ENTRY + 1; b <= t->cfg.count; b++)
        changed |= bypass_if_empty(t, b);
    if (t->replaced_phis)
        ir_resolve_function(m, function);
    else if (changed)
        ir_resolve_labels(m, function);
    return changes | (changed ? CHANGED_OTHER : 0) | (t->replaced_phis ? CHANGED_VALUES : 0);
}

Changes pass_simplify_cfg(Pass *pass)
{
    Tidy t = {.m = pass->m, .scratch = pass->scratch, .convergence = convergence_make(pass->m)};
    return pass_each_function(pass, tidy_function, &t);
}
