/* Moves a branch whose condition is known before its loop out of it, with a copy of the loop on
 * each side. The condition must be uniform: otherwise the device would run both copies, and
 * invocations that were together in the loop would be apart. */
#include "analysis/uniformity.h"
#include "edit/loop_copies.h"
#include "edit/loop_exits.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_ROUNDS = 16,  /* in a function */
    MOST_GROWTH = 2000 /* instructions, likewise */
};

typedef struct Unswitcher {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    Uniformity uniformity;
    Cloner cloner;
} Unswitcher;

static Id find_invariant_condition(const Unswitcher *u, const Cfg *cfg, BlockIndex loop)
{
    for (BlockIndex b = loop + 1; b < cfg->blocks[loop].merge; b++) {
        const Inst *branch = cfg_terminator(cfg, b);
        if (branch->op != OpBranchConditional || !cfg->blocks[b].merge ||
            cfg_is_loop_header(cfg, b))
            continue;
        Id condition = as_conditional(branch)->condition;
        if (cfg_block_of(cfg, condition) < loop && !ir_is_constant(u->m, condition) &&
            ir_op(u->m, condition) != OpUndef &&
            uniformity_of_value(&u->uniformity, condition, loop) == UNIFORM_DYNAMICALLY)
            return condition;
    }
    return 0;
}

static void unswitch(Unswitcher *u, const Cfg *cfg, BlockIndex loop, Id condition)
{
    Module *m = u->m;
    LoopCopies copies;
    loop_copies_begin(&copies, &u->cloner, cfg, loop, u->scratch);
    VEC(Id *) uses = {0};
    for (BlockIndex b = copies.header; b < copies.merge; b++)
        ir_foreach(m, copies.cfg.blocks[b].label, id)
            ir_foreach_id(ir_inst(m, id), ref)
                if (*ref == condition)
                    vec_push(u->scratch, &uses, ref);
    Id starts[2];
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < uses.count; i++)
            *uses.data[i] = ir_const_bool(m, side == 0);
        starts[side] = ir_add_block(m, copies.cfg.function, 0);
        loop_copies_take_results(&copies, loop_copies_add(&copies, starts[side]));
    }
    Id branch = ir_terminator(m, copies.entry);
    Builder b = builder_before(m, branch);
    build(&b, OpSelectionMerge, 0, WORDS(copies.after, SelectionControlNoneMask));
    ir_rewrite(m, branch, OpBranchConditional, WORDS(condition, starts[0], starts[1]));
    loop_copies_end(&copies);
}

static bool unswitch_one(Unswitcher *u, const Cfg *cfg, uint64_t *budget)
{
    const bool *stuck = loops_find_unclosable(cfg, u->scratch);
    uniformity_analyse(&u->uniformity, cfg, u->scratch);
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        Id condition = loop_can_be_copied(cfg, b, stuck) ? find_invariant_condition(u, cfg, b) : 0;
        if (!condition || loop_instruction_count(cfg, b) > *budget)
            continue;
        *budget -= loop_instruction_count(cfg, b);
        unswitch(u, cfg, b, condition);
        return true;
    }
    return false;
}

static Changes unswitch_in_function(void *state, Id function)
{
    Unswitcher *u = state;
    bool changed = false;
    uint64_t budget = MOST_GROWTH;
    for (uint32_t round = 0; round < MOST_ROUNDS && ir_has_loop(u->m, function); round++) {
        Cfg cfg = pruned_cfg(u->m, function, &changed);
        if (!unswitch_one(u, &cfg, &budget))
            break;
        changed = true;
    }
    return changed ? CHANGED_ALL : 0;
}

Changes pass_unswitch_loops(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Unswitcher u = {m, pass->scratch, memory_facts(m, pass->scratch), .cloner = cloner_make(m)};
    u.uniformity = uniformity_make(&u.memory);
    return pass_each_function(pass, unswitch_in_function, &u);
}
