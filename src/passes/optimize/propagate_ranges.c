/* Decides the comparisons, branches and switch cases that known bits and ranges leave no doubt
 * about. Simplification then removes the code that is cut off, and with it the resources that only
 * that code used. */
#include "analysis/constructs.h"
#include "analysis/decorations.h"
#include "analysis/known_bits.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/pass.h"

/* What is known of a comparison, or of the selector of a branch. */
typedef struct Finding {
    Id id;
    Range range;
} Finding;

typedef struct Decider {
    Module *m;
    Arena *scratch;
    KnownBits known;

    /* For the function in hand. */
    Cfg cfg;
    VEC(Finding) findings;
} Decider;

/* A loop's own test nearly always goes both ways, and is the dearest kind of question. */
static bool is_loop_test(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (!op_compares_integers(inst->op))
        return false;
    const Inst *counter = ir_inst(m, as_binary(inst)->left), *next = ir_inst(m, inst->next);
    if (counter->op != OpPhi || !ir_heads_loop(m, counter->parent))
        return false;
    if (next->op == OpLoopMerge)
        next = ir_inst(m, next->next);
    Id exit = ir_as_loop_merge(m, ir_merge_inst(m, counter->parent))->merge;
    return next->op == OpBranchConditional && as_conditional(next)->condition == id &&
           as_conditional(next)->if_false == exit;
}

static bool asks_question(const Module *m, Id id, const Inst *inst)
{
    if (op_compares_integers(inst->op))
        return !is_loop_test(m, id);
    return inst->op == OpSwitch || (inst->op == OpBranchConditional &&
                                    ir_op(m, as_conditional(inst)->condition) == OpSpecConstantOp);
}

static bool has_question(const Module *m, Id function)
{
    ir_foreach_in_function(m, function, id)
        if (asks_question(m, id, ir_inst(m, id)))
            return true;
    return false;
}

static void examine_comparison(Decider *d, BlockIndex b, Id id)
{
    Range range = known_bits_of(&d->known, id, 0, b);
    for (uint32_t lane = 1; lane < ir_lanes_of(d->m, id) && range_is_exact(&range); lane++) {
        Range other = known_bits_of(&d->known, id, lane, b);
        range = range_join(&range, &other);
    }
    if (range_is_exact(&range))
        vec_push(d->scratch, &d->findings, (Finding){id, range});
}

static void examine_block(Decider *d, BlockIndex b)
{
    const Module *m = d->m;
    Id label = d->cfg.blocks[b].label;
    ir_foreach(m, label, id) {
        const Inst *inst = ir_inst(m, id);
        if (op_compares_integers(inst->op) && !is_loop_test(m, id))
            examine_comparison(d, b, id);
    }
    const Inst *branch = cfg_terminator(&d->cfg, b);
    if (d->cfg.blocks[b].succ_count < 2 || ir_is_constant(m, as_choice(branch)->selector) ||
        is_loop_test(m, as_choice(branch)->selector))
        return;
    Range selector = known_bits_decide_branch(&d->known, b);
    if (branch->op == OpSwitch || range_is_exact(&selector))
        vec_push(d->scratch, &d->findings, (Finding){ir_terminator(m, label), selector});
}

/* A label that another case falls into has to stay a case. So does one that a branch names which
 * only cases may be the target of, even if that is never taken. */
static bool may_drop_label(const Decider *d, BlockIndex header, Id label)
{
    BlockIndex target = cfg_index(&d->cfg, label);
    return target == d->cfg.blocks[header].merge ||
           (d->known.block_is_dead[target] && !construct_has_jump_to(&d->cfg, header, target));
}

/* No edge is added: a default that is never taken joins a case that is. */
static bool drop_cases(Decider *d, Id id, const Range *selector)
{
    Module *m = d->m;
    const Inst *branch = ir_inst(m, id);
    BlockIndex header = cfg_block_of(&d->cfg, id);
    IdVec args = {0};
    words_append(d->scratch, &args, branch->args, OPERAND_INDEX(SwitchOperands, cases));
    Id otherwise = as_switch(branch)->otherwise, last_taken = 0;
    uint32_t start = args.count;
    for (SwitchCase each = {0}; switch_next_case(m, branch, &each); start = each.label_at + 1) {
        Id label = branch->args[each.label_at];
        if (range_has(selector, each.literal))
            last_taken = label;
        else if (may_drop_label(d, header, label))
            continue;
        words_append(d->scratch, &args, branch->args + start, each.label_at + 1 - start);
    }
    if (last_taken && switch_covers(m, branch, selector) && may_drop_label(d, header, otherwise))
        args.data[OPERAND_INDEX(SwitchOperands, otherwise)] = last_taken;
    if (args.count == branch->count &&
        args.data[OPERAND_INDEX(SwitchOperands, otherwise)] == otherwise)
        return false;
    ir_rewrite(m, id, OpSwitch, args.data, args.count);
    ir_flow_changed(m, d->cfg.function);
    return true;
}

static Changes apply_findings(Decider *d)
{
    Module *m = d->m;
    Changes changes = 0;
    vec_foreach(const Finding, finding, &d->findings) {
        const Inst *inst = ir_inst(m, finding->id);
        if (!op_is_branch(inst->op)) {
            ir_replace(m, finding->id, ir_const_splat(m, inst->type, finding->range.ones));
            changes |= CHANGED_VALUES | CHANGED_USES;
        } else if (range_is_exact(&finding->range)) {
            Id *selector = &as_choice(inst)->selector;
            *selector =
                ir_const_scalar(m, ir_type_of(m, ir_resolve(m, *selector)), finding->range.ones);
            changes |= CHANGED_VALUES | CHANGED_USES;
        }
    }
    if (changes)
        ir_resolve_function(m, d->cfg.function);
    vec_foreach(const Finding, finding, &d->findings)
        if (!range_is_exact(&finding->range) && drop_cases(d, finding->id, &finding->range))
            changes |= CHANGED_VALUES | CHANGED_USES | CHANGED_BRANCHES;
    if (changes & CHANGED_BRANCHES)
        prune_after_branch_changes(m, d->cfg.function);
    return changes;
}

static Changes decide_in_function(void *state, Id function)
{
    Decider *d = state;
    if (!has_question(d->m, function))
        return 0;
    bool pruned = false;
    d->cfg = pruned_cfg(d->m, function, &pruned);
    memset(&d->findings, 0, sizeof d->findings);
    known_bits_begin(&d->known, &d->cfg, d->scratch);
    for (BlockIndex b = CFG_ENTRY; b <= d->cfg.count; b++)
        if (known_bits_enter_block(&d->known, b))
            examine_block(d, b);
    known_bits_end(&d->known);
    return apply_findings(d) | (pruned ? CHANGED_BRANCHES | CHANGED_USES : 0);
}

Changes pass_propagate_ranges(Pass *pass)
{
    if (!any_function(pass->m, has_question))
        return 0;
    Decider d = {.m = pass->m, .scratch = pass->scratch, .known = known_bits_make(pass->m)};
    return pass_each_function(pass, decide_in_function, &d);
}
