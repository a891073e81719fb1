/* Loop-invariant code motion. Each instruction that is safe to run early goes to just before the
 * outermost loop that none of its operands is made in. */
#include "analysis/constructs.h"
#include "passes/pass.h"
#include "passes/speculation.h"
#include "transform/prune.h"

typedef struct Hoister {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
} Hoister;

static bool can_hoist(const Hoister *h, Id id)
{
    const Module *m = h->m;
    const Inst *inst = ir_inst(m, id);
    if (inst->op != OpLoad)
        return inst->type && !ir_is_debug_info(m, inst) &&
               speculation_cost(&h->memory, id) < COST_FORBIDDEN;
    return inst->count == 1 && !ir_is_opaque_type(m, inst->type) &&
           memory_is_in_bounds(m, inst->args[0]) &&
           memory_kind(&h->memory, memory_root(m, inst->args[0])) == MEMORY_CONSTANT;
}

/* The block to move to, or zero. Operands dominate, so the one in the latest block decides. */
static BlockIndex destination(const Cfg *cfg, BlockIndex b, const Inst *inst)
{
    BlockIndex latest = 0, best = 0;
    ir_foreach_id(inst, ref)
        latest = MAX(latest, cfg_block_of(cfg, *ref));
    for (BlockIndex loop = construct_loop_of(cfg, b); loop > latest;
         loop = cfg->blocks[loop].loop) {
        BlockIndex before = cfg->blocks[loop].idom;
        if (construct_loop_of(cfg, before) == cfg->blocks[loop].loop)
            best = before;
    }
    return best;
}

static Changes hoist_in_function(void *state, Id function)
{
    Hoister *h = state;
    Module *m = h->m;
    bool changed = false;
    if (!ir_has_loop(m, function))
        return 0;
    Cfg cfg = prune_and_build_cfg(m, function, h->scratch, &changed);
    for (BlockIndex b = 1; b <= cfg.count; b++) {
        ir_foreach_safe(m, cfg.blocks[b].label, id) {
            BlockIndex to = construct_loop_of(&cfg, b) && can_hoist(h, id)
                                ? destination(&cfg, b, ir_inst(m, id))
                                : 0;
            if (to)
                ir_insert_before(m, ir_block_exit(m, cfg.blocks[to].label), id);
            changed |= to != 0;
        }
    }
    return changed ? CHANGED_VALUES | CHANGED_BRANCHES : 0;
}

Changes pass_hoist_invariants(Pass *pass)
{
    Hoister h = {pass->m, pass->scratch, memory_facts(pass->m, pass->scratch)};
    return ir_is_structured(pass->m) ? pass_each_function(pass, hoist_in_function, &h) : 0;
}
