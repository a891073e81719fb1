/* Computes once, before they part, what several branches compute alike. Drivers merge equal values
 * only where one dominates the other, so they leave both of these products:
 *
 *     if (mode == 1) a = x * y + 1;
 *     else           a = x * y - 2;
 *
 * One walk numbers the values of all blocks together. Where two meet, the first moves up to the
 * block that dominates both, if that runs it about as often as the two did. Its users then have
 * equal operands and follow. A load, or what is not safe to speculate, moves only if it was sure to
 * run. */
#include "analysis/constructs.h"
#include "analysis/convergence.h"
#include "analysis/cost.h"
#include "analysis/speculation.h"
#include "edit/hoisting.h"
#include "edit/numbering.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    /* Less than all, since the branches run more often where invocations diverge. */
    LEAST_SHARE = COST_ALL_RUNS * 3 / 4,
    MOST_WAITING = 4,  /* registers, at the end of one block */
    LONGEST_REACH = 16 /* in blocks; a value that waits longer holds a register for too long */
};

typedef struct Sharer {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    Hoisting hoisting;

    /* For the function in hand. */
    Cfg cfg;
    HashTable values;
    BlockIndex calm_since; /* from this block's end up to the walk, no invocation stops or leaves */
    bool changed;
} Sharer;

static bool depends_on_operands_alone(const Sharer *s, const Inst *inst, Effect effect)
{
    if (inst->op == OpLoad)
        return access_is_plain(inst) &&
               memory_kind(&s->memory, pointer_root(s->m, as_load(inst)->pointer)) ==
                   MEMORY_CONSTANT;
    return effect >= EFFECT_GUARDED && inst->type;
}

static bool is_sure_to_run(const Sharer *s, BlockIndex to, BlockIndex first, BlockIndex second)
{
    const CfgBlock *blocks = s->cfg.blocks;
    bool are_both_arms = blocks[first].header == to && blocks[second].header == to &&
                         cfg_terminator(&s->cfg, to)->op == OpBranchConditional;
    return s->calm_since <= to && (are_both_arms || blocks[second].header == blocks[to].header);
}

/* Handles stay in their blocks, and a descriptor's index with the invocations that agree on it. */
static bool may_leave_its_block(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (ir_is_opaque_value(m, id) || convergence_needs_uniform_index(m, id) ||
        effects_on(m, id) & (DECORATION_PROMISES | DECORATION_FORBIDS_EDITS))
        return false;
    ir_foreach_id(inst, ref)
        if (ir_is_opaque_value(m, *ref) || convergence_needs_uniform_index(m, *ref))
            return false;
    return true;
}

/* Makes `earlier` available in block `b`, if that is allowed and pays. */
static bool bring_within_reach(Sharer *s, Id earlier, BlockIndex b)
{
    Module *m = s->m;
    const Cfg *cfg = &s->cfg;
    BlockIndex from = cfg_block_of(cfg, earlier), to = from;
    while (!cfg_dominates(cfg, to, b) && b - to <= LONGEST_REACH)
        to = cfg->blocks[to].idom;
    if (!cfg_dominates(cfg, to, b) || !may_leave_its_block(m, earlier))
        return false;
    if (to == from)
        return true;
    BlockIndex loop = construct_loop_of(cfg, to);
    if (construct_loop_of(cfg, from) != loop || construct_loop_of(cfg, b) != loop)
        return false;
    ir_foreach_id(ir_inst(m, earlier), operand)
        if (cfg_block_of(cfg, *operand) > to)
            return false;
    /* A load would wait in its registers, and costs those who do not need it a trip to memory. */
    if (!is_sure_to_run(s, to, from, b) &&
        (ir_op(m, earlier) == OpLoad ||
         cost_share_of_runs(cfg, from, to) + cost_share_of_runs(cfg, b, to) < LEAST_SHARE ||
         !speculation_is_safe(&s->memory, earlier)))
        return false;
    return hoisting_try(&s->hoisting, earlier, to, MOST_WAITING);
}

static void visit_instruction(Sharer *s, BlockIndex b, Id id)
{
    Module *m = s->m;
    Inst *inst = ir_inst(m, id);
    if (s->changed)
        ir_resolve_args(m, inst);
    Effect effect = ir_effect(m, inst);
    if (effect == EFFECT_ANY && speculation_may_stop_at(m, inst))
        s->calm_since = b;
    if (!depends_on_operands_alone(s, inst, effect))
        return;
    HashSlot *equal = numbering_find(&s->values, m, id);
    if (equal && bring_within_reach(s, equal->value, b)) {
        value_replace(m, id, equal->value);
        s->changed = true;
    } else if (equal) {
        equal->value = id;
    }
}

/* Whether all who come to the end of a block go on through the construct that it is in or heads. */
static bool ends_calmly(const Cfg *cfg, BlockIndex b)
{
    const CfgBlock *block = &cfg->blocks[b];
    BlockIndex end = block->merge ? block->merge : cfg->blocks[block->header].merge;
    if (cfg_is_loop_header(cfg, b) || (!block->merge && block->succ_count != 1))
        return false;
    cfg_foreach_succ(cfg, b, succ)
        if (succ <= b || (end && succ > end) || cfg->blocks[succ].continue_of ||
            (cfg->blocks[succ].merge_of && cfg_is_loop_header(cfg, cfg->blocks[succ].merge_of)))
            return false;
    return true;
}

static Changes share_in_function(void *state, Id function)
{
    Sharer *s = state;
    Module *m = s->m;
    if (!has_branches(m, function))
        return 0;
    bool pruned = false;
    s->cfg = pruned_cfg(m, function, &pruned);
    s->values = hash_make(s->scratch, 16 * s->cfg.count);
    hoisting_enter_function(&s->hoisting, &s->cfg, s->scratch);
    s->calm_since = 0;
    s->changed = false;
    /* What is in the first block has had its equals merged with it by simplification. */
    for (BlockIndex b = CFG_ENTRY + 1; b <= s->cfg.count; b++) {
        if (!cfg_is_reachable(&s->cfg, b))
            continue;
        ir_foreach_safe(m, s->cfg.blocks[b].label, id)
            visit_instruction(s, b, id);
        if (!ends_calmly(&s->cfg, b))
            s->calm_since = b + 1;
    }
    for (BlockIndex b = CFG_ENTRY + 1; s->changed && b <= s->cfg.count; b++)
        if (cfg_has_back_edge_to(&s->cfg, b))
            ir_foreach_phi(m, s->cfg.blocks[b].label, phi)
                ir_resolve_args(m, ir_inst(m, phi));
    return s->changed || pruned ? CHANGED_VALUES | CHANGED_BRANCHES | CHANGED_USES : 0;
}

Changes pass_share_code(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, has_branches))
        return 0;
    Sharer s = {m, pass->scratch, .memory = memory_facts(m, pass->scratch),
                .hoisting = hoisting_make(m)};
    return pass_each_function(pass, share_in_function, &s);
}
