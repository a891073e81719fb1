/* Where a branch compares a loop's counter with a constant, and goes one way for the first
 * iterations and the other way for the rest, each part gets a loop of its own without the branch.
 * The trip count is a constant, so all invocations pass from one to the other together. */
#include "analysis/counted_loop.h"
#include "edit/loop_copies.h"
#include "edit/loop_exits.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/pass.h"
#include "spirv/evaluate/evaluate.h"

enum {
    MOST_ROUNDS = 16,        /* in a function */
    MOST_TRIPS = 4096,       /* of a loop; each is tried */
    MOST_TRIED = 1 << 20,    /* iterations, in a module */
    DEFAULT_THRESHOLD = 1000 /* the instructions that a function may grow by */
};

typedef struct Peeler {
    Module *m;
    Arena *scratch;
    Cloner cloner;
    uint32_t threshold, tried;
} Peeler;

typedef struct Peel {
    Id branch;
    bool is_taken_first;
    uint64_t turning_point; /* the counter in the first iteration that goes the other way */
} Peel;

/* The result of an instruction on the counter and a constant. */
static bool evaluate_at(const Module *m, const CountedLoop *loop, Id id, uint64_t counter,
                        uint64_t *bits)
{
    const Inst *inst = ir_inst(m, id);
    Constant number = {NUMBER_INT, ir_scalar_width(m, ir_type_of(m, loop->counter)), 1, 1, {0}};
    Constant operands[2] = {number, number}, result[2] = {number};
    if (ir_op(m, inst->type) == OpTypeBool)
        result[0] = (Constant){NUMBER_BOOL, 1, 1, 1, {0}};
    for (uint32_t i = 0; i < 2; i++) {
        operands[i].bits[0] = counter;
        if (inst->args[i] != loop->counter && !ir_const_bits(m, inst->args[i], operands[i].bits))
            return false;
    }
    bool is_known = evaluate_core(inst->op, operands, 2, 0, result);
    *bits = result[0].bits[0];
    return is_known;
}

static bool turns_once(Peeler *p, const CountedLoop *loop, Id condition, Peel *peel)
{
    const Module *m = p->m;
    uint64_t counter, stays, is_taken, was_taken = 0;
    uint32_t turns = 0;
    if (!ir_const_bits(m, loop->start, &counter))
        return false;
    for (uint32_t trip = 0; trip <= MOST_TRIPS && turns < 2 && p->tried < MOST_TRIED; trip++) {
        p->tried++;
        if (!evaluate_at(m, loop, loop->comparison, counter, &stays) ||
            !evaluate_at(m, loop, condition, counter, &is_taken))
            return false;
        if (!stays)
            return turns == 1;
        if (trip && is_taken != was_taken) {
            turns++;
            peel->is_taken_first = was_taken != 0;
            peel->turning_point = counter;
        }
        was_taken = is_taken;
        if (!evaluate_at(m, loop, loop->next, counter, &counter))
            return false;
    }
    return false;
}

static bool find_peel(Peeler *p, const Cfg *cfg, const CountedLoop *loop, Peel *peel)
{
    const Module *m = p->m;
    for (BlockIndex b = loop->test + 1; b < loop->merge; b++) {
        const Inst *branch = cfg_terminator(cfg, b);
        if (branch->op != OpBranchConditional || !cfg->blocks[b].merge ||
            cfg_is_loop_header(cfg, b))
            continue;
        Id condition = as_conditional(branch)->condition;
        const Inst *test = ir_inst(m, condition);
        peel->branch = ir_terminator(m, cfg->blocks[b].label);
        if (test->op >= OpIEqual && test->op <= OpSLessThanEqual &&
            (as_binary(test)->left == loop->counter || as_binary(test)->right == loop->counter) &&
            turns_once(p, loop, condition, peel))
            return true;
    }
    return false;
}

/* Makes the original start where the newest copy ends. The counter's start stays a constant, so
 * that the second loop can be peeled again. */
static void continue_from_copy(Module *m, const LoopCopies *copies, Id counter, Id start)
{
    Id before = copies->cfg.blocks[copies->header - 1].label;
    ir_foreach_phi(m, copies->cfg.blocks[copies->header].label, phi)
        ir_foreach_entry(ir_inst(m, phi), entry)
            if (entry->from == before)
                entry->value = phi == counter ? start : cloner_lookup(copies->cloner, phi);
}

static void peel_loop(Peeler *p, const Cfg *cfg, const CountedLoop *loop, const Peel *peel)
{
    Module *m = p->m;
    Id function = cfg->function, test = ir_terminator(m, cfg->blocks[loop->test].label);
    LoopCopies copies;
    loop_copies_begin(&copies, &p->cloner, cfg, loop->header, p->scratch);

    Builder b = builder_before(m, ir_block_exit(m, ir_parent(m, test)));
    Id end = ir_const_scalar(m, ir_type_of(m, loop->counter), peel->turning_point);
    Id early_test = build(&b, OpINotEqual, ir_type_bool(m), WORDS(loop->counter, end));
    ir_as_conditional(m, test)->condition = early_test;
    ir_as_conditional(m, peel->branch)->condition = ir_const_bool(m, peel->is_taken_first);
    Id first = ir_add_block(m, function, 0), between = loop_copies_add(&copies, first);
    continue_from_copy(m, &copies, loop->counter, end);

    ir_erase(m, early_test);
    ir_as_conditional(m, test)->condition = loop->comparison;
    ir_as_conditional(m, peel->branch)->condition = ir_const_bool(m, !peel->is_taken_first);
    Id second = ir_add_block(m, function, 0);
    loop_copies_take_results(&copies, loop_copies_add(&copies, second));

    ir_set_branch(m, copies.entry, first);
    ir_set_branch(m, between, second);
    loop_copies_end(&copies);
}

static bool peel_one(Peeler *p, const Cfg *cfg, uint64_t *budget)
{
    const bool *stuck = loops_find_unclosable(cfg, p->scratch);
    CountedLoop loop;
    Peel peel = {0};
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        if (!loop_can_be_copied(cfg, b, stuck) || !counted_loop_find(cfg, b, &loop) ||
            loop_instruction_count(cfg, b) > *budget || !find_peel(p, cfg, &loop, &peel))
            continue;
        *budget -= loop_instruction_count(cfg, b);
        peel_loop(p, cfg, &loop, &peel);
        return true;
    }
    return false;
}

static Changes peel_in_function(void *state, Id function)
{
    Peeler *p = state;
    bool changed = false;
    uint64_t budget = p->threshold;
    for (uint32_t round = 0; round < MOST_ROUNDS && ir_has_loop(p->m, function); round++) {
        Cfg cfg = pruned_cfg(p->m, function, &changed);
        if (!peel_one(p, &cfg, &budget))
            break;
        changed = true;
    }
    return changed ? CHANGED_ALL : 0;
}

Changes pass_peel_loops(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Peeler p = {m, pass->scratch, cloner_make(m),
                .threshold = pass->peeling_threshold ? pass->peeling_threshold : DEFAULT_THRESHOLD};
    return pass_each_function(pass, peel_in_function, &p);
}
