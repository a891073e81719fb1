/* One walk over each function in structured order that folds instructions, merges equal values,
 * forwards loads, drops overwritten stores and decides constant branches.
 *
 * All that an instruction uses has been visited before it, but for what reaches a phi by a back
 * edge. So each result feeds the next at once, and a block that a decided branch cuts off is never
 * visited. Dominance is that of the function as it was: deciding branches only adds to it. */
#include "analysis/constructs.h"
#include "analysis/convergence.h"
#include "edit/fold/fold.h"
#include "edit/known_memory.h"
#include "edit/numbering.h"
#include "edit/prune.h"
#include "passes/pass.h"

enum {
    USUAL_VALUES = 120,
    VALUES_PER_BLOCK = 6
};

typedef struct BlockState {
    bool live;
    BlockIndex only_target; /* where its branch now always goes; zero if it was not decided */
} BlockState;

typedef struct Simplifier {
    Module *m;
    Arena *scratch;
    Folder folder;
    KnownMemory memory;
    IndexMap
        decided; /* from a condition to a block in which it is known, times two, plus its value */

    /* For the function in hand. */
    Cfg cfg;
    BlockState *blocks;
    HashTable values;
    IdVec conditions; /* those in `decided` */
    Changes changes;
    bool branches_changed, walked;
} Simplifier;

static void replace(Simplifier *s, Id id, Id value)
{
    bool was_copy = ir_op(s->m, id) == OpCopyObject && ir_as_unary(s->m, id)->value == value;
    if (value_replace(s->m, id, value) || !was_copy)
        s->changes |= CHANGED_USES | CHANGED_VARIABLES;
}

/* Value numbering */

static bool can_stand_in(const Simplifier *s, Id earlier, BlockIndex b, Effect effect)
{
    const Cfg *cfg = &s->cfg;
    const Inst *inst = ir_inst(s->m, earlier);
    BlockIndex from = cfg_index(cfg, inst->parent);
    if (from == b)
        return true;
    if (!cfg_dominates(cfg, from, b) || inst->op == OpPhi || ir_is_opaque_type(s->m, inst->type))
        return false;
    /* A quad that is whole here may not have been there, and an index may have been uniform only
     * among those that ran there. */
    bool is_tied = effect == EFFECT_DERIVATIVE || (ir_is_pointer_type(s->m, inst->type) &&
                                                   convergence_needs_uniform_index(s->m, earlier));
    return !is_tied || convergence_carries(cfg, from, b);
}

static void number_value(Simplifier *s, BlockIndex b, Id id, Effect effect)
{
    HashSlot *equal = numbering_find(&s->values, s->m, id);
    if (equal && can_stand_in(s, equal->value, b, effect))
        replace(s, id, equal->value);
    else if (equal)
        equal->value = id; /* the walk has left what the other dominates */
}

/* Phis */

static bool edge_is_live(const Simplifier *s, BlockIndex from, BlockIndex to)
{
    if (from >= to)
        return cfg_is_reachable(&s->cfg, from) && (s->blocks[from].live || !s->walked);
    return s->blocks[from].live &&
           (!s->blocks[from].only_target || s->blocks[from].only_target == to);
}

/* The one value that reaches a phi, or zero if there are several. */
static Id sole_value(Simplifier *s, BlockIndex b, Id phi)
{
    Module *m = s->m;
    const Inst *inst = ir_inst(m, phi);
    Id sole = 0;
    bool some_undefined = false;
    ir_foreach_entry(inst, entry) {
        Id value = entry->value;
        if (value == sole || value == phi || !edge_is_live(s, cfg_index(&s->cfg, entry->from), b))
            continue;
        if (ir_op(m, value) == OpUndef)
            some_undefined = true;
        else if (sole)
            return 0;
        else
            sole = value;
    }
    if (!sole)
        return ir_undef(m, inst->type);
    BlockIndex from = cfg_block_of(&s->cfg, sole);
    if (from >= b && !s->walked)
        return 0; /* a cycle is entered elsewhere, and the walk has yet to see this value */
    bool available = !some_undefined || !from || (from != b && cfg_dominates(&s->cfg, from, b));
    return available ? sole : 0;
}

static void visit_phi(Simplifier *s, BlockIndex b, Id phi)
{
    Id value = sole_value(s, b, phi);
    if (value)
        replace(s, phi, value);
    else if (!cfg_has_back_edge_to(&s->cfg, b))
        number_value(s, b, phi, EFFECT_PURE);
}

/* Only now is it known what comes round each loop. */
static void revisit_loop_phis(Simplifier *s)
{
    Module *m = s->m;
    bool replaced = false;
    s->walked = true;
    for (BlockIndex b = s->cfg.count; b > CFG_ENTRY; b--) {
        if (!s->blocks[b].live || !cfg_has_back_edge_to(&s->cfg, b))
            continue;
        ir_foreach_safe(m, s->cfg.blocks[b].label, phi) {
            if (ir_op(m, phi) != OpPhi)
                continue;
            ir_resolve_args(m, ir_inst(m, phi));
            Id value = sole_value(s, b, phi);
            if (value)
                replace(s, phi, value);
            replaced |= value != 0;
        }
    }
    if (replaced) {
        ir_resolve_function(m, s->cfg.function);
        s->changes |= CHANGED_VALUES;
    }
}

/* Branches */

static void use_known_condition(Simplifier *s, BlockIndex b, Id *condition)
{
    uint32_t known = map_get(&s->decided, *condition);
    if (known && cfg_dominates(&s->cfg, known / 2, b)) {
        *condition = ir_const_scalar(s->m, ir_type_of(s->m, *condition), known % 2);
        s->changes |= CHANGED_USES;
    }
}

static void note_condition(Simplifier *s, BlockIndex b)
{
    const CfgBlock *block = &s->cfg.blocks[b];
    if (block->pred_count != 1)
        return;
    const Inst *exit = cfg_terminator(&s->cfg, s->cfg.preds[block->first_pred]);
    const ConditionalOperands *branch =
        exit->op == OpBranchConditional ? as_conditional(exit) : NULL;
    if (!branch || branch->if_true == branch->if_false)
        return;
    map_set(&s->decided, branch->condition, 2 * b + (branch->if_true == block->label));
    vec_push(s->scratch, &s->conditions, branch->condition);
}

/* Swaps the targets, and the weights if there are any, instead of negating the condition. */
static void branch_on_operand(Simplifier *s, Inst *branch)
{
    as_conditional(branch)->condition = ir_as_unary(s->m, as_conditional(branch)->condition)->value;
    for (uint32_t i = OPERAND_INDEX(ConditionalOperands, if_true); i + 1 < branch->count; i += 2) {
        uint32_t first = branch->args[i];
        branch->args[i] = branch->args[i + 1];
        branch->args[i + 1] = first;
    }
    /* The order of the blocks follows that of the targets. */
    ir_flow_changed(s->m, s->cfg.function);
    s->changes |= CHANGED_USES;
}

/* The label that a conditional branch or switch always goes to, or zero. */
static Id chosen_target(Simplifier *s, BlockIndex b, Inst *branch)
{
    const Module *m = s->m;
    if (s->cfg.blocks[b].succ_count == 1)
        return as_choice(branch)->first_target;
    if (branch->op == OpBranchConditional) {
        if (ir_op(m, as_conditional(branch)->condition) == OpLogicalNot)
            branch_on_operand(s, branch);
        use_known_condition(s, b, &as_conditional(branch)->condition);
    }
    return fold_branch_target(m, branch, as_choice(branch)->selector);
}

/* Makes the block go to `target` alone, unless structured control flow needs the other edges. */
static bool decide_branch(Simplifier *s, BlockIndex b, Id target)
{
    Module *m = s->m;
    const Cfg *cfg = &s->cfg;
    const CfgBlock *block = &cfg->blocks[b];
    Id terminator = ir_terminator(m, block->label);
    cfg_foreach_succ(cfg, b, succ)
        if (succ <= b && cfg->blocks[succ].label != target && cfg_is_loop_header(cfg, succ))
            return false; /* a loop keeps its back edge; unrolling removes such a loop */

    if (construct_is_needed_for(cfg, b, cfg_index(cfg, target))) {
        if (ir_op(m, terminator) != OpSwitch ||
            !REST_COUNT(ir_inst(m, terminator), SwitchOperands) ||
            construct_falls_through_conditionally(cfg, b))
            return false;
        ir_rewrite(m, terminator, OpSwitch, WORDS(ir_const_uint(m, 0), target));
        return true;
    }
    if (block->merge && !block->continue_target)
        ir_erase(m, ir_prev(m, terminator));
    ir_set_branch(m, block->label, target);
    return true;
}

static void visit_terminator(Simplifier *s, BlockIndex b, Inst *branch)
{
    Id target = branch->op == OpBranchConditional || branch->op == OpSwitch
                    ? chosen_target(s, b, branch)
                    : 0;
    if (target && decide_branch(s, b, target)) {
        BlockIndex only = s->blocks[b].only_target = cfg_index(&s->cfg, target);
        s->blocks[only].live = true;
        s->branches_changed = true;
        return;
    }
    cfg_foreach_succ(&s->cfg, b, succ)
        s->blocks[succ].live = true;
}

/* The walk */

static void visit_value(Simplifier *s, BlockIndex b, Id id)
{
    Inst *inst = ir_inst(s->m, id);
    if (inst->op == OpSelect)
        use_known_condition(s, b, &as_select(inst)->condition);
    Id folded = fold_instruction(&s->folder, id);
    if (folded)
        s->changes |= folded == id ? CHANGED_USES | CHANGED_VARIABLES : 0;
    if (folded && folded != id)
        replace(s, id, folded);
    else if (inst->type)
        number_value(s, b, id, op_effect(inst->op) ? op_effect(inst->op) : ir_effect(s->m, inst));
}

static void visit_instruction(Simplifier *s, BlockIndex b, Id id)
{
    Module *m = s->m;
    Inst *inst = ir_inst(m, id);
    ir_resolve_few_args(m, inst);
    Effect effect = ir_effect(m, inst);
    if (effect >= EFFECT_DERIVATIVE) {
        visit_value(s, b, id);
    } else if (inst->op == OpLoad) {
        Id value = known_memory_load(&s->memory, b, id);
        if (value == id) {
            s->changes |= CHANGED_USES;
            visit_value(s, b, id);
        } else if (value) {
            replace(s, id, value);
        }
    } else if (inst->op == OpStore) {
        if (known_memory_store(&s->memory, b, id))
            s->changes |= CHANGED_USES | CHANGED_VARIABLES;
    } else if (inst->op == OpPhi) {
        visit_phi(s, b, id);
    } else if (effect == EFFECT_TERMINATOR) {
        visit_terminator(s, b, inst);
    } else if (effect == EFFECT_READS) {
        known_memory_note_read(&s->memory);
    } else if (!op_is_merge(inst->op) && !ir_is_debug_info(m, inst)) {
        known_memory_forget(&s->memory);
    }
}

static Changes simplify_function(void *state, Id function)
{
    Simplifier *s = state;
    Module *m = s->m;
    bool pruned = false;
    s->cfg = pruned_cfg(m, function, &pruned);
    s->blocks = arena_zeroed(s->scratch, BlockState, s->cfg.count + 1);
    s->values = hash_make(s->scratch, USUAL_VALUES + VALUES_PER_BLOCK * s->cfg.count);
    s->changes = pruned ? CHANGED_BRANCHES | CHANGED_USES : 0;
    s->branches_changed = s->walked = false;
    s->conditions = (IdVec){0};
    known_memory_enter_function(&s->memory, &s->cfg, s->scratch);

    s->blocks[CFG_ENTRY].live = true;
    for (BlockIndex b = CFG_ENTRY; b <= s->cfg.count; b++) {
        if (cfg_has_back_edge_to(&s->cfg, b)) {
            known_memory_forget(&s->memory);
            /* Where flow is not structured, a block may be entered by a later edge alone. */
            s->blocks[b].live |= !ir_is_structured(m) && cfg_is_reachable(&s->cfg, b);
        }
        if (!s->blocks[b].live)
            continue;
        note_condition(s, b);
        ir_foreach_safe(m, s->cfg.blocks[b].label, id)
            visit_instruction(s, b, id);
    }
    if (s->cfg.has_back_edges)
        revisit_loop_phis(s);

    while (s->conditions.count)
        map_set(&s->decided, vec_pop(&s->conditions), 0);
    if (s->branches_changed) {
        prune_after_branch_changes(m, function);
        s->changes |= CHANGED_BRANCHES | CHANGED_USES | CHANGED_VARIABLES;
    }
    return s->changes;
}

Changes pass_simplify(Pass *pass)
{
    Module *m = pass->m;
    Simplifier s = {.m = m,
                    .scratch = pass->scratch,
                    .folder = fold_prepare(m),
                    .memory = known_memory_make(m),
                    .decided = ir_pass_map(m)};
    return pass_each_function(pass, simplify_function, &s);
}
