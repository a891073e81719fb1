/* Moves arithmetic, and loads of memory that never changes, into the branch that alone uses them.
 * Nothing enters a loop, and nothing moves within one: a driver that unrolls it merges what the
 * copies have in common, but only outside their branches.
 *
 * The walk goes backwards, so it has seen all users of a value, in their new places, when it comes
 * to the value, and a whole expression follows its result. An expression stays if what it is
 * computed from would hold more registers on the way than its result does. */
#include "analysis/constructs.h"
#include "analysis/convergence.h"
#include "analysis/cost.h"
#include "analysis/decorations.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    LONGEST_CLIMB = 64, /* up the dominator tree, for one use */
    MOST_OPERANDS_SEEN = 24
};

typedef struct Sinker {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    IndexMap needed_in; /* from a value to the last block that dominates the users seen so far */
    Cfg cfg;
} Sinker;

static bool may_run_later(const Sinker *s, Id id)
{
    const Module *m = s->m;
    const Inst *inst = ir_inst(m, id);
    if (inst->op == OpLoad ? !access_is_plain(inst) ||
                                 memory_kind(&s->memory, pointer_root(m, as_load(inst)->pointer)) !=
                                     MEMORY_CONSTANT
                           : ir_effect(m, inst) < EFFECT_GUARDED)
        return false;
    if (ir_is_opaque_value(m, id) ||
        effects_on(m, id) & (DECORATION_PROMISES | DECORATION_FORBIDS_EDITS))
        return false;
    ir_foreach_id(inst, ref)
        if (ir_is_opaque_value(m, *ref))
            return false;
    return true;
}

static void note_use(Sinker *s, Id value, BlockIndex b)
{
    const Cfg *cfg = &s->cfg;
    BlockIndex common = map_get(&s->needed_in, value);
    if (common == b)
        return;
    for (uint32_t steps = 0; common && !cfg_dominates(cfg, b, common); steps++)
        b = steps < LONGEST_CLIMB && cfg->blocks[b].idom ? cfg->blocks[b].idom
                                                         : (common = CFG_ENTRY);
    map_set(&s->needed_in, value, b);
}

/* Of the values that `id` is computed from, and that would now live on in its place. */
static uint32_t registers_held_for(const Sinker *s, Id id, uint32_t *budget)
{
    const Module *m = s->m;
    uint32_t registers = 0;
    ir_foreach_id(ir_inst(m, id), operand) {
        if (!cfg_block_of(&s->cfg, *operand) || map_get(&s->needed_in, *operand))
            continue;
        bool follows = *budget && may_run_later(s, *operand);
        *budget -= follows;
        registers += follows ? registers_held_for(s, *operand, budget)
                             : cost_of_components(m, ir_type_of(m, *operand));
    }
    return registers;
}

/* The last block outside loops that all uses come after, if it runs less often; else zero. */
static BlockIndex destination(const Sinker *s, BlockIndex from, Id id)
{
    const Cfg *cfg = &s->cfg;
    BlockIndex to = map_get(&s->needed_in, id);
    if (construct_loop_of(cfg, from))
        return 0;
    for (uint32_t steps = 0; to > from && construct_loop_of(cfg, to); steps++)
        to = steps < LONGEST_CLIMB ? cfg->blocks[to].idom : 0;
    if (to <= from || cfg->blocks[to].depth <= cfg->blocks[from].depth ||
        cost_share_of_runs(cfg, to, from) == COST_ALL_RUNS || !may_run_later(s, id) ||
        !convergence_carries(cfg, from, to))
        return 0;
    uint32_t budget = MOST_OPERANDS_SEEN, result = cost_of_components(s->m, ir_type_of(s->m, id));
    return registers_held_for(s, id, &budget) <= result ? to : 0;
}

/* A phi uses its operand at the end of the block that it names. */
static void note_uses_by_phis(Sinker *s)
{
    for (BlockIndex b = CFG_ENTRY + 1; b <= s->cfg.count; b++)
        ir_foreach_phi(s->m, s->cfg.blocks[b].label, phi)
            ir_foreach_entry(ir_inst(s->m, phi), entry)
                if (cfg_block_of(&s->cfg, entry->value))
                    note_use(s, entry->value, cfg_index(&s->cfg, entry->from));
}

static Changes sink_in_function(void *state, Id function)
{
    Sinker *s = state;
    Module *m = s->m;
    if (!has_branches(m, function))
        return 0;
    bool pruned = false, moved = false;
    IdVec debug_info = {0};
    s->cfg = pruned_cfg(m, function, &pruned);
    note_uses_by_phis(s);
    for (BlockIndex b = s->cfg.count; b >= CFG_ENTRY; b--) {
        for (Id id = ir_last(m, s->cfg.blocks[b].label), before; id; id = before) {
            const Inst *inst = ir_inst(m, id);
            before = inst->prev;
            if (ir_is_debug_info(m, inst))
                vec_push(s->scratch, &debug_info, id);
            if (ir_is_debug_info(m, inst) || inst->op == OpPhi)
                continue;
            BlockIndex to = map_get(&s->needed_in, id) > b ? destination(s, b, id) : 0;
            if (to)
                ir_insert_before(m, ir_block_body(m, s->cfg.blocks[to].label), id);
            moved |= to != 0;
            ir_foreach_id(inst, ref)
                if (ir_parent(m, *ref) >= SECTION_END)
                    note_use(s, *ref, to ? to : b);
        }
    }
    while (moved && debug_info.count)
        value_forget_if_early(m, &s->cfg, vec_pop(&debug_info));
    return (moved ? CHANGED_OTHER : 0) | (pruned ? CHANGED_BRANCHES : 0);
}

Changes pass_sink_code(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, has_branches))
        return 0;
    Sinker s = {m, pass->scratch, memory_facts(m, pass->scratch), .needed_in = ir_pass_map(m)};
    return pass_each_function(pass, sink_in_function, &s);
}
