/* Runs once, after they meet, what all arms of a selection end with. What differs comes by phis:
 *
 *     if (swap) out[i] = sqrt(a + 1) * b;            if (swap) x = a, y = b;
 *     else      out[i] = sqrt(c + 1) * d;     ->     else      x = c, y = d;
 *                                                    out[i] = sqrt(x + 1) * y;
 *
 * The arms are walked backwards in step, so nothing is reordered, and no uses are looked up: an
 * arm's last block dominates no other, so only its own later code and the phis use its values. A
 * trial walk finds the length of tail that gains most, and then that is moved. */
#include "analysis/convergence.h"
#include "analysis/cost.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_ARMS = 8,
    MOST_PHIS = 24,
    LONGEST_TAIL = 256,
    MOST_NEW_REGISTERS = 4,
    COST_NEW_REGISTER = 2 * COST_SIMPLE
};

/* An instruction or a value for each arm. */
typedef struct Row {
    Id at[MOST_ARMS];
} Row;

typedef struct Phi {
    Row values;
    bool is_new;
} Phi;

typedef struct Tails {
    Module *m;
    MemoryFacts memory;
    Cfg cfg;

    /* For the merge block in hand. */
    BlockIndex header;
    uint32_t arm_count;
    Row blocks;
    Phi phis[MOST_PHIS]; /* those that the trial would need if it ended now */
    uint32_t phi_count;
} Tails;

static Id code_before(const Module *m, Id id)
{
    do
        id = ir_prev(m, id);
    while (ir_is_debug_info(m, ir_inst(m, id)));
    return id;
}

static void step_back(const Tails *t, Row *row)
{
    for (uint32_t i = 0; i < t->arm_count; i++) {
        row->at[i] = code_before(t->m, row->at[i]);
        ir_resolve_args(t->m, ir_inst(t->m, row->at[i]));
    }
}

static uint32_t count_matches(const Tails *t, const Row *a, const Row *b)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < t->arm_count; i++)
        count += a->at[i] == b->at[i];
    return count;
}

static bool differs(const Tails *t, const Row *row)
{
    return memcmp(row->at, row->at + 1, (t->arm_count - 1) * sizeof *row->at) != 0;
}

static Row operands_at(const Tails *t, const Row *row, uint32_t index)
{
    Row operands = {0};
    for (uint32_t i = 0; i < t->arm_count; i++)
        operands.at[i] = ir_inst(t->m, row->at[i])->args[index];
    return operands;
}

static Row values_of(const Tails *t, Id phi)
{
    Row values = {0};
    ir_resolve_args(t->m, ir_inst(t->m, phi));
    for (uint32_t i = 0; i < t->arm_count; i++)
        values.at[i] = ir_phi_value(ir_inst(t->m, phi), t->blocks.at[i]);
    return values;
}

/* What may happen */

static bool is_bound_to_its_block(const Module *m, Id value)
{
    return ir_is_opaque_value(m, value) || convergence_needs_uniform_index(m, value) ||
           value_traits(m, value) & (TRAIT_NON_UNIFORM | TRAIT_OTHER);
}

static bool may_move(const Tails *t, Id id)
{
    const Module *m = t->m;
    const Inst *inst = ir_inst(m, id);
    if (inst->op == OpLoad || inst->op == OpStore) {
        Id pointer = as_access(inst)->pointer;
        if (!access_is_plain(inst) || is_bound_to_its_block(m, pointer) ||
            memory_kind(&t->memory, pointer_root(m, pointer)) == MEMORY_VOLATILE)
            return false;
    } else if (inst->op == OpPhi || ir_effect(m, inst) < EFFECT_GUARDED) {
        return false;
    }
    ir_foreach_id(inst, ref)
        if (ir_is_opaque_value(m, *ref))
            return false;
    return !is_bound_to_its_block(m, id);
}

static bool are_alike(const Tails *t, const Row *row)
{
    const Module *m = t->m;
    const Inst *first = ir_inst(m, row->at[0]);
    for (uint32_t i = 0; i < t->arm_count; i++) {
        const Inst *inst = ir_inst(m, row->at[i]);
        if (!row->at[i] || inst->op != first->op || inst->type != first->type ||
            inst->count != first->count ||
            value_traits(m, row->at[i]) != value_traits(m, row->at[0]))
            return false;
    }
    for (uint32_t i = 0; i < t->arm_count; i++)
        if (!may_move(t, row->at[i]))
            return false;
    return true;
}

/* Others may need a constant, or be much cheaper with one. */
static bool takes_any_operand(uint32_t op)
{
    return op == OpFAdd || op == OpFSub || op == OpFMul || op == OpVectorTimesScalar ||
           op == OpIAdd || op == OpISub || op == OpCompositeConstruct || op == OpCompositeInsert ||
           op == OpStore;
}

static bool may_vary(const Tails *t, uint32_t user_op, const Row *operands)
{
    const Module *m = t->m;
    Id type = ir_type_of(m, operands->at[0]);
    for (uint32_t i = 0; i < t->arm_count; i++) {
        Id value = operands->at[i];
        if (!type || ir_type_of(m, value) != type || is_bound_to_its_block(m, value) ||
            (ir_parent(m, value) < SECTION_END && !takes_any_operand(user_op)))
            return false;
    }
    return true;
}

/* The trial */

static bool need_phi(Tails *t, Phi phi)
{
    for (uint32_t i = 0; i < t->phi_count; i++)
        if (count_matches(t, &t->phis[i].values, &phi.values) == t->arm_count)
            return true;
    if (t->phi_count == MOST_PHIS)
        return false;
    t->phis[t->phi_count++] = phi;
    return true;
}

/* Trades the phi of a row's results for those of its operands. */
static bool try_row(Tails *t, const Row *row)
{
    const Inst *inst = ir_inst(t->m, row->at[0]);
    if (!are_alike(t, row))
        return false;
    for (uint32_t i = t->phi_count; i-- > 0;) {
        uint32_t matches = count_matches(t, &t->phis[i].values, row);
        if (matches == t->arm_count)
            t->phis[i] = t->phis[--t->phi_count];
        else if (matches)
            return false;
    }
    for (uint32_t i = 0; i < inst->count; i++) {
        Row operands = operands_at(t, row, i);
        if (!differs(t, &operands))
            continue;
        if (!ir_arg_is_id(inst, i) || !may_vary(t, inst->op, &operands) ||
            !need_phi(t, (Phi){operands, true}))
            return false;
    }
    return true;
}

typedef struct Price {
    int32_t registers, words, cost;
} Price;

/* A value from outside an arm has to be copied in it, and a product can no longer be fused with its
 * sum. Arms that are left empty become a select, which copies nothing. */
static bool price_phis(const Tails *t, bool arms_are_empty, Price *price)
{
    const Module *m = t->m;
    *price = (Price){.words = (int32_t)(t->phi_count * (3 + 2 * t->arm_count))};
    for (const Phi *phi = t->phis; phi != t->phis + t->phi_count; phi++) {
        Id type = ir_type_of(m, phi->values.at[0]);
        int32_t registers = (int32_t)cost_of_components(m, type);
        price->registers += registers;
        if (!phi->is_new)
            continue;
        if (!type_allows_phi(m, type) || !type_allows_arithmetic(m, type) ||
            ir_op(m, ir_scalar_type(m, type)) == OpTypeBool)
            return false;
        for (uint32_t i = 0; i < t->arm_count && !arms_are_empty; i++) {
            uint32_t op = ir_op(m, phi->values.at[i]);
            if (cfg_block_of(&t->cfg, phi->values.at[i]) <= t->header || op == OpFMul ||
                op == OpVectorTimesScalar)
                price->cost += registers;
        }
    }
    return true;
}

static bool is_first_row(const Tails *t, const Row *row)
{
    for (uint32_t i = 0; i < t->arm_count; i++) {
        Id before = code_before(t->m, row->at[i]);
        if (before && ir_op(t->m, before) != OpPhi)
            return false;
    }
    return true;
}

/* Moves `row` from the last instructions to the start of the best tail. False if none gains. */
static bool find_best_tail(Tails *t, Id merge, Row *row)
{
    const Module *m = t->m;
    t->phi_count = 0;
    ir_foreach_phi(m, merge, phi)
        if (is_bound_to_its_block(m, phi) || !need_phi(t, (Phi){values_of(t, phi), false}))
            return false;
    Price before, now;
    price_phis(t, false, &before);
    int32_t copies = (int32_t)t->arm_count - 1, best_gain = 0;
    Row trial = *row;
    for (uint32_t length = 0; length < LONGEST_TAIL && try_row(t, &trial); length++) {
        const Inst *inst = ir_inst(m, trial.at[0]);
        before.cost += copies * (int32_t)cost_of(m, trial.at[0]);
        before.words += copies * (inst->count + (inst->type ? 3 : 1));
        if (price_phis(t, is_first_row(t, &trial), &now) && now.words <= before.words &&
            now.registers <= before.registers + MOST_NEW_REGISTERS) {
            int32_t growth = MAX(now.registers - before.registers, 0);
            int32_t gain = before.cost - now.cost - growth * COST_NEW_REGISTER;
            if (gain > best_gain) {
                best_gain = gain;
                *row = trial;
            }
        }
        step_back(t, &trial);
    }
    return best_gain > 0;
}

/* The move */

static Id phi_for(Tails *t, Id merge, const Row *values)
{
    Module *m = t->m;
    ir_foreach_phi(m, merge, phi) {
        Row others = values_of(t, phi);
        if (count_matches(t, &others, values) == t->arm_count &&
            !(value_traits(m, phi) & ~value_traits(m, values->at[0])))
            return phi;
    }
    Id args[2 * MOST_ARMS], *arg = args;
    Builder b = builder_before(m, ir_first(m, merge));
    b.traits = TRAIT_RELAXED;
    for (uint32_t i = 0; i < t->arm_count; i++) {
        *arg++ = values->at[i];
        *arg++ = t->blocks.at[i];
        b.traits &= value_traits(m, values->at[i]);
    }
    return build(&b, OpPhi, ir_type_of(m, values->at[0]), args, 2 * t->arm_count);
}

static Id code_after(const Module *m, Id id)
{
    do
        id = ir_next(m, id);
    while (ir_is_debug_info(m, ir_inst(m, id)));
    return id;
}

/* The first arm's instructions stand for all. */
static void move_tail(Tails *t, Id merge, Row row)
{
    Module *m = t->m;
    Id body = ir_block_body(m, merge);
    while (ir_op(m, row.at[0]) != OpBranch) {
        Id kept = row.at[0];
        Inst *inst = ir_inst(m, kept);
        for (uint32_t i = 0; i < t->arm_count; i++)
            ir_resolve_args(m, ir_inst(m, row.at[i]));
        for (uint32_t i = 0; i < inst->count; i++) {
            Row operands = operands_at(t, &row, i);
            if (differs(t, &operands))
                inst->args[i] = phi_for(t, merge, &operands);
        }
        for (uint32_t i = 0; i < t->arm_count; i++) {
            Id id = row.at[i];
            row.at[i] = code_after(m, id);
            if (id != kept)
                ir_replace(m, id, kept);
        }
        ir_insert_before(m, body, kept);
    }
    ir_foreach_phi(m, merge, phi) {
        Id value = values_of(t, phi).at[0];
        if (ir_parent(m, value) == merge)
            ir_replace(m, phi, value);
    }
    for (uint32_t i = 0; i <= t->arm_count; i++)
        ir_foreach(m, i < t->arm_count ? t->blocks.at[i] : merge, id)
            if (ir_is_debug_info(m, ir_inst(m, id)))
                value_forget_if_early(m, &t->cfg, id);
}

static bool share_tail(Tails *t, BlockIndex b)
{
    const Cfg *cfg = &t->cfg;
    const CfgBlock *block = &cfg->blocks[b];
    if (!block->merge_of || cfg_is_loop_header(cfg, block->merge_of) ||
        cfg_has_back_edge_to(cfg, b) || block->pred_count < 2 || block->pred_count > MOST_ARMS)
        return false;
    Row row = {0};
    t->header = block->merge_of;
    t->arm_count = 0;
    cfg_foreach_pred(cfg, b, pred) {
        if (cfg_terminator(cfg, pred)->op != OpBranch || !cfg_is_reachable(cfg, pred))
            return false;
        t->blocks.at[t->arm_count] = cfg->blocks[pred].label;
        row.at[t->arm_count++] = ir_terminator(t->m, cfg->blocks[pred].label);
    }
    step_back(t, &row);
    if (!are_alike(t, &row) || !find_best_tail(t, block->label, &row))
        return false;
    move_tail(t, block->label, row);
    return true;
}

static Changes share_in_function(void *state, Id function)
{
    Tails *t = state;
    if (!has_branches(t->m, function))
        return 0;
    bool pruned = false, changed = false;
    t->cfg = pruned_cfg(t->m, function, &pruned);
    for (BlockIndex b = CFG_ENTRY + 1; b <= t->cfg.count; b++)
        changed |= share_tail(t, b);
    if (changed)
        ir_resolve_function(t->m, function);
    return changed || pruned ? CHANGED_VALUES | CHANGED_BRANCHES | CHANGED_USES : 0;
}

Changes pass_share_tails(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, has_branches))
        return 0;
    Tails t = {.m = m, .memory = memory_facts(m, pass->scratch)};
    return pass_each_function(pass, share_in_function, &t);
}
