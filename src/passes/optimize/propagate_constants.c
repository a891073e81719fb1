/* Conditional constant propagation (Wegman and Zadeck) for what simplification cannot see: a phi in
 * a loop header that keeps its first value, because the code that would change it never runs while
 * it has that value. Each outermost loop is run on the hope that all is constant and nothing is
 * reached, until the facts stop changing. Simplification then does the rest. */
#include "edit/fold/fold.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    UNSEEN = 0,
    VARYING = 1, /* any other entry is a constant's id */
    MOST_ROUNDS = 12
};

typedef struct Propagation {
    Module *m;
    Arena *scratch;
    Folder folder;
    IndexMap values;
    Cfg cfg;
    BlockIndex loop;
    BlockIndex *targets; /* for each block: none yet, its one target, or EVERY_TARGET */
    uint32_t hopes;      /* phis of loop headers that may still be constant */
    bool changed;
} Propagation;

#define EVERY_TARGET UINT32_MAX

static Id value_of(const Propagation *p, Id id)
{
    if (ir_is_constant(p->m, id))
        return id;
    bool inside = cfg_construct_contains(&p->cfg, p->loop, cfg_block_of(&p->cfg, id));
    return inside ? map_get(&p->values, id) : VARYING;
}

static bool edge_runs(const Propagation *p, BlockIndex from, BlockIndex to)
{
    return from < p->loop || p->targets[from] == to || p->targets[from] == EVERY_TARGET;
}

static Id meet(Id a, Id b)
{
    return a == UNSEEN || a == b ? b : b == UNSEEN ? a : VARYING;
}

static Id evaluate(Propagation *p, BlockIndex b, Id id)
{
    const Inst *inst = ir_inst(p->m, id);
    if (inst->op == OpPhi) {
        Id value = UNSEEN;
        ir_foreach_entry(inst, entry)
            if (value != VARYING && edge_runs(p, cfg_index(&p->cfg, entry->from), b))
                value = meet(value, value_of(p, entry->value));
        return value;
    }
    uint64_t condition;
    if (inst->op == OpSelect) {
        const SelectOperands *select = as_select(inst);
        if (ir_const_bits(p->m, value_of(p, select->condition), &condition))
            return value_of(p, condition ? select->if_true : select->if_false);
        return meet(value_of(p, select->if_true), value_of(p, select->if_false));
    }
    const Id *operands;
    Id values[MOST_COMPUTED_OPERANDS];
    uint32_t count = constant_operands(p->m, inst, &operands);
    for (uint32_t i = 0; i < count; i++)
        if ((values[i] = value_of(p, operands[i])) <= VARYING)
            return VARYING;
    Id constant = count ? fold_with_operands(&p->folder, id, values, count) : 0;
    return constant ? constant : VARYING;
}

static BlockIndex evaluate_branch(const Propagation *p, const Inst *branch)
{
    bool decides = branch->op == OpBranchConditional || branch->op == OpSwitch;
    Id target =
        decides ? fold_branch_target(p->m, branch, value_of(p, as_choice(branch)->selector)) : 0;
    return target ? cfg_index(&p->cfg, target) : EVERY_TARGET;
}

static void run_block(Propagation *p, BlockIndex b)
{
    const Module *m = p->m;
    bool is_header = cfg_is_loop_header(&p->cfg, b);
    ir_foreach(m, p->cfg.blocks[b].label, id) {
        Id old = map_get(&p->values, id);
        if (old == VARYING || !ir_type_of(m, id))
            continue;
        Id value = meet(old, evaluate(p, b, id));
        p->hopes += is_header && value != VARYING && ir_op(m, id) == OpPhi;
        p->changed |= value != old;
        map_set(&p->values, id, value);
    }
    BlockIndex target = evaluate_branch(p, cfg_terminator(&p->cfg, b));
    if (p->targets[b] && p->targets[b] != target)
        target = EVERY_TARGET;
    p->changed |= p->targets[b] != target;
    p->targets[b] = target;
}

static bool block_runs(const Propagation *p, BlockIndex b)
{
    cfg_foreach_pred(&p->cfg, b, pred)
        if (edge_runs(p, pred, b))
            return true;
    return false;
}

/* Whether a phi plainly changes, as a counter or a sum of loaded values does. Nearly all do, and
 * this spares running their loops. */
static bool is_accumulated(const Module *m, Id phi, Id next)
{
    const Inst *inst = ir_inst(m, next);
    bool adds =
        inst->op == OpIAdd || inst->op == OpFAdd || inst->op == OpISub || inst->op == OpFSub;
    return adds && as_binary(inst)->left == phi && ir_op(m, as_binary(inst)->right) != OpPhi;
}

static bool has_candidate_phi(const Module *m, Id header)
{
    ir_foreach_phi(m, header, phi) {
        bool starts_constant = false, accumulates = false;
        ir_foreach_entry(ir_inst(m, phi), entry) {
            starts_constant |= ir_is_constant(m, entry->value);
            accumulates |= is_accumulated(m, phi, entry->value);
        }
        if (starts_constant && !accumulates)
            return true;
    }
    return false;
}

static bool function_has_candidate(const Module *m, Id function)
{
    ir_skim_blocks(m, function, block)
        if (ir_heads_loop(m, block) && has_candidate_phi(m, block))
            return true;
    return false;
}

static bool loop_has_candidate(const Propagation *p)
{
    for (BlockIndex b = p->loop; b < p->cfg.blocks[p->loop].merge; b++)
        if (cfg_is_loop_header(&p->cfg, b) && has_candidate_phi(p->m, p->cfg.blocks[b].label))
            return true;
    return false;
}

static bool propagate_in_loop(Propagation *p)
{
    Module *m = p->m;
    BlockIndex end = p->cfg.blocks[p->loop].merge;
    uint32_t round = 0;
    do {
        p->changed = false;
        p->hopes = 0;
        for (BlockIndex b = p->loop; b < end; b++)
            if (block_runs(p, b))
                run_block(p, b);
    } while (p->changed && p->hopes && ++round < MOST_ROUNDS);
    if (p->changed || !p->hopes)
        return false;

    for (BlockIndex b = p->loop; b < end; b++)
        if (cfg_is_loop_header(&p->cfg, b))
            ir_foreach_phi(m, p->cfg.blocks[b].label, phi)
                if (map_get(&p->values, phi) > VARYING)
                    ir_replace(m, phi, map_get(&p->values, phi));
    return true;
}

static Changes propagate_in_function(void *state, Id function)
{
    Propagation *p = state;
    bool changed = false;
    if (!function_has_candidate(p->m, function) || !ir_is_structured(p->m))
        return 0;
    p->cfg = pruned_cfg(p->m, function, &changed);
    p->targets = arena_zeroed(p->scratch, BlockIndex, p->cfg.count + 1);
    for (p->loop = 1; p->loop <= p->cfg.count; p->loop++)
        if (cfg_is_loop_header(&p->cfg, p->loop) && !p->cfg.blocks[p->loop].loop &&
            loop_has_candidate(p))
            changed |= propagate_in_loop(p);
    if (changed)
        ir_resolve_function(p->m, function);
    return changed ? CHANGED_VALUES | CHANGED_USES : 0;
}

Changes pass_propagate_constants(Pass *pass)
{
    if (!any_function(pass->m, function_has_candidate))
        return 0;
    Module *m = pass->m;
    Propagation p = {
        .m = m, .scratch = pass->scratch, .folder = fold_prepare(m), .values = {.arena = m->arena}};
    return pass_each_function(pass, propagate_in_function, &p);
}
