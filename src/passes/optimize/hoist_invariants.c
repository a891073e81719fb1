/* Loop-invariant code motion. Each instruction that is safe to run early, or sure to run, goes to
 * just before the outermost loop that none of its operands is made in, while there are registers
 * to hold it there.
 *
 * With "uniform", only what is the same for a whole subgroup moves. That waits in scalar registers,
 * whereas one more vector register through a loop can mean fewer subgroups in flight. */
#include "analysis/constructs.h"
#include "analysis/cost.h"
#include "analysis/decorations.h"
#include "analysis/speculation.h"
#include "analysis/types.h"
#include "edit/hoisting.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_WAITING = 8 /* registers, all through one loop */
};

typedef struct Hoister {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    Hoisting hoisting;
    bool is_for_uniform_values;
    Uniformity uniformity;
    bool is_analysed; /* the function in hand */
} Hoister;

static bool loads_a_constant(const Hoister *h, const Inst *inst)
{
    const Module *m = h->m;
    return inst->op == OpLoad && !HAS_OPERAND(inst, LoadOperands, access) &&
           type_allows_phi(m, inst->type) && pointer_is_in_bounds(m, as_load(inst)->pointer) &&
           memory_kind(&h->memory, pointer_root(m, as_load(inst)->pointer)) == MEMORY_CONSTANT;
}

/* The first block whose end the instruction may move to, or zero. `sure` is the first from which it
 * is sure to run. */
static BlockIndex earliest_place(const Hoister *h, Id id, BlockIndex sure)
{
    const Inst *inst = ir_inst(h->m, id);
    if (!inst->type || ir_is_debug_info(h->m, inst) ||
        (inst->op == OpLoad && !loads_a_constant(h, inst)))
        return 0;
    if (speculation_is_safe(&h->memory, id))
        return CFG_ENTRY;
    return inst->op == OpLoad && !effects_on(h->m, id) ? sure : 0;
}

/* The block to move to, or zero. Operands dominate, so the one in the latest block decides. */
static BlockIndex destination(const Cfg *cfg, BlockIndex b, const Inst *inst, BlockIndex earliest)
{
    BlockIndex latest = earliest, best = 0;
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

/* A condition stays, since a loop would have to keep it as a mask and test that again. A float that
 * is computed lies in a vector register, uniform or not. */
static bool is_wanted(Hoister *h, const Cfg *cfg, BlockIndex b, Id id)
{
    const Module *m = h->m;
    if (!h->is_for_uniform_values)
        return true;
    uint32_t kind = ir_op(m, ir_scalar_type(m, ir_type_of(m, id)));
    if (kind == OpTypeBool || (kind == OpTypeFloat && ir_op(m, id) != OpLoad && cost_of(m, id)))
        return false;
    if (!h->is_analysed)
        uniformity_analyse(&h->uniformity, cfg, h->scratch);
    h->is_analysed = true;
    return uniformity_of_value(&h->uniformity, id, b) != DIVERGENT;
}

static Changes hoist_in_function(void *state, Id function)
{
    Hoister *h = state;
    Module *m = h->m;
    bool changed = false;
    if (!ir_has_loop(m, function))
        return 0;
    Cfg cfg = pruned_cfg(m, function, &changed);
    h->is_analysed = false;
    hoisting_enter_function(&h->hoisting, &cfg, h->scratch);
    const BlockIndex *sure_paths = speculation_find_sure_paths(&cfg, h->scratch);
    for (BlockIndex b = 1; b <= cfg.count; b++) {
        BlockIndex sure = sure_paths[b];
        if (!construct_loop_of(&cfg, b))
            continue;
        ir_foreach_safe(m, cfg.blocks[b].label, id) {
            BlockIndex earliest = earliest_place(h, id, sure);
            BlockIndex to = earliest ? destination(&cfg, b, ir_inst(m, id), earliest) : 0;
            if (speculation_may_stop_at(m, ir_inst(m, id)))
                sure = 0;
            changed |=
                to && is_wanted(h, &cfg, b, id) && hoisting_try(&h->hoisting, id, to, MOST_WAITING);
        }
    }
    return changed ? CHANGED_VALUES | CHANGED_BRANCHES : 0;
}

const ValueType hoist_value = {"uniform", CHOICE_FIELD({"uniform", true}), .is_optional = true};

Changes pass_hoist_invariants(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Hoister h = {m, pass->scratch, memory_facts(m, pass->scratch), hoisting_make(m),
                 .is_for_uniform_values = pass->value->text != NULL};
    if (h.is_for_uniform_values)
        h.uniformity = uniformity_make(&h.memory);
    return pass_each_function(pass, hoist_in_function, &h);
}
