/* Moves arithmetic, and loads of memory that never changes, into the branch that alone uses them.
 * Nothing enters or leaves a loop. */
#include "analysis/constructs.h"
#include "analysis/convergence.h"
#include "analysis/decorations.h"
#include "analysis/uses.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    LONGEST_CLIMB = 256 /* up the dominator tree, for one instruction */
};

typedef struct Sinker {
    Module *m;
    MemoryFacts memory;
    Uses uses;
} Sinker;

static bool is_handle(const Module *m, Id id)
{
    return ir_type_of(m, id) && ir_is_opaque_type(m, ir_type_of(m, id));
}

static bool may_run_later(const Sinker *s, Id id)
{
    const Module *m = s->m;
    const Inst *inst = ir_inst(m, id);
    if (!inst->type || ir_is_debug_info(m, inst) || is_handle(m, id) ||
        effects_on(m, id) & (DECORATION_PROMISES | DECORATION_FORBIDS_EDITS))
        return false;
    ir_foreach_id(inst, ref)
        if (is_handle(m, *ref))
            return false;
    if (inst->op != OpLoad)
        return ir_effect(m, inst) >= EFFECT_GUARDED;
    return access_is_plain(inst) &&
           memory_kind(&s->memory, pointer_root(m, as_load(inst)->pointer)) == MEMORY_CONSTANT;
}

/* A phi uses its operand at the end of the block that it names. */
static BlockIndex block_of_use(const Cfg *cfg, const Use *use)
{
    const Inst *user = ir_inst(cfg->m, use->user);
    return user->op == OpPhi ? cfg_index(cfg, user->args[use->index + 1])
                             : cfg_block_of(cfg, use->user);
}

/* The last block of the same loop that all uses come after, if it runs less often; else zero. */
static BlockIndex destination(const Sinker *s, const Cfg *cfg, BlockIndex from, Id id)
{
    BlockIndex to = 0;
    uint32_t steps = 0;
    uses_foreach(&s->uses, id, use) {
        if (ir_is_erased(s->m, use->user) || ir_is_debug_info(s->m, ir_inst(s->m, use->user)))
            continue;
        BlockIndex b = block_of_use(cfg, use);
        for (to = to ? to : b; !cfg_dominates(cfg, to, b) ||
                               construct_loop_of(cfg, to) != construct_loop_of(cfg, from);
             to = cfg->blocks[to].idom)
            if (to <= from || ++steps > LONGEST_CLIMB)
                return 0;
    }
    return to > from && cfg->blocks[to].depth > cfg->blocks[from].depth &&
                   convergence_carries(cfg, from, to)
               ? to
               : 0;
}

static void sink(Sinker *s, const Cfg *cfg, Id id, BlockIndex to)
{
    Module *m = s->m;
    Id label = cfg->blocks[to].label, body = ir_block_body(m, label);
    bool has_phis = body != ir_first(m, label);
    ir_insert_before(m, body, id);
    uses_foreach(&s->uses, id, use) {
        const Inst *user = ir_inst(m, use->user);
        if (!ir_is_debug_info(m, user))
            continue;
        BlockIndex b = block_of_use(cfg, use);
        if (b == to ? !has_phis : cfg_dominates(cfg, to, b))
            continue;
        if (ir_is_pointer_type(m, ir_type_of(m, id)))
            ir_erase(m, use->user);
        else
            user->args[use->index] = ir_undef(m, ir_type_of(m, id));
    }
}

/* Users come before their operands, so a whole expression follows its result. */
static Changes sink_in_function(void *state, Id function)
{
    Sinker *s = state;
    Module *m = s->m;
    Changes changes = 0;
    Cfg cfg = cfg_of(m, function);
    for (BlockIndex b = cfg.count; b >= CFG_ENTRY; b--) {
        for (Id id = ir_last(m, cfg.blocks[b].label), before; id; id = before) {
            before = ir_prev(m, id);
            BlockIndex to = may_run_later(s, id) ? destination(s, &cfg, b, id) : 0;
            if (to) {
                sink(s, &cfg, id, to);
                changes = CHANGED_OTHER;
            }
        }
    }
    return changes;
}

Changes pass_sink_code(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, has_branches))
        return 0;
    bool pruned = false;
    ir_foreach_editable(m, function)
        pruned_cfg(m, function, &pruned);
    Sinker s = {m, memory_facts(m, pass->scratch), uses_build(m, pass->scratch)};
    return pass_each_function(pass, sink_in_function, &s) | (pruned ? CHANGED_BRANCHES : 0);
}
