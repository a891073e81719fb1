/* Chooses the loops to unroll: any whose body runs only once, and of those marked Unroll either all
 * or the ones where it pays. A loop that stays keeps its hint, for the driver.
 *
 * What pays is forecast without copying anything. A value is *known* if each copy will have a
 * constant for it: the counters, and all that is computed from them and from constants alone. Known
 * values cost nothing afterwards, and they gain something where they decide a branch or index what
 * could be in registers. A nest is judged as a whole, and only if every loop in it would go. */
#include "analysis/constants.h"
#include "analysis/constructs.h"
#include "analysis/cost.h"
#include "base/bounds.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    SMALL_RESULT = 48,   /* instructions, for a nest in which nothing folds */
    LARGE_RESULT = 2048, /* and for one in which something does */
    BRANCH_SIZE = 7,     /* a selection's labels, merge and branches */
    DEEPEST_STEP = 4,
    DEEPEST_NEST = 8
};

typedef enum Aim {
    UNROLL_ALL,
    UNROLL_FOR_SPEED,
    UNROLL_FOR_SIZE
} Aim;

typedef struct Forecast {
    const Module *m;
    Aim aim;
    IndexMap known; /* a value is, if this holds the number of the forecast */
    uint32_t number;
} Forecast;

/* For one loop with all that is inside it. */
typedef struct Outcome {
    uint64_t size_before, size_after;
    bool folds;
} Outcome;

static bool is_known(const Forecast *f, Id value)
{
    return ir_is_constant(f->m, value) || map_get(&f->known, value) == f->number;
}

/* Whether a value comes from `counter` and known values alone. */
static bool is_step(const Forecast *f, Id value, Id counter, uint32_t depth)
{
    if (value == counter || is_known(f, value))
        return true;
    const Id *operands;
    uint32_t count = depth ? constant_operands(f->m, ir_inst(f->m, value), &operands) : 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_step(f, operands[i], counter, depth - 1))
            return false;
    return count != 0;
}

static bool is_counter(const Forecast *f, Id phi, Id latch)
{
    ir_foreach_entry(ir_inst(f->m, phi), entry)
        if (entry->from == latch ? !is_step(f, entry->value, phi, DEEPEST_STEP)
                                 : !is_known(f, entry->value))
            return false;
    return true;
}

static bool has_known_operands(const Forecast *f, const Inst *inst)
{
    const Id *operands;
    uint32_t count = constant_operands(f->m, inst, &operands);
    for (uint32_t i = 0; i < count; i++)
        if (!is_known(f, operands[i]))
            return false;
    return count != 0;
}

/* Whether a chain is into a variable that can be in registers once its indices are constants. */
static bool picks_a_register(const Forecast *f, const Inst *chain)
{
    bool varies = false;
    ir_foreach_index(chain, index) {
        if (!is_known(f, *index))
            return false;
        varies |= !ir_is_constant(f->m, *index);
    }
    Id root = pointer_root(f->m, as_chain(chain)->base), type = ir_pointee_of(f->m, root);
    uint32_t storage = ir_storage_of(f->m, root);
    return varies &&
           (storage == StorageClassFunction || storage == StorageClassInput ||
            storage == StorageClassOutput) &&
           (ir_op(f->m, type) == OpTypeStruct || ir_element_count(f->m, type));
}

/* How many instructions each copy of this one leaves. */
static uint32_t forecast_instruction(Forecast *f, Id id, bool *folds)
{
    const Module *m = f->m;
    const Inst *inst = ir_inst(m, id);
    if (inst->op == OpBranch || op_is_merge(inst->op))
        return 0;
    if (inst->op == OpBranchConditional || inst->op == OpSwitch) {
        bool is_decided = is_known(f, as_choice(inst)->selector);
        *folds |= is_decided && ir_op(m, inst->prev) == OpSelectionMerge;
        return is_decided ? 0 : BRANCH_SIZE;
    }
    if (has_known_operands(f, inst)) {
        map_set(&f->known, id, f->number);
        *folds |= ir_op(m, ir_scalar_type(m, inst->type)) == OpTypeFloat &&
                  cost_of(m, id) >= COST_TRANSCENDENTAL;
        return 0;
    }
    if (op_is_access_chain(inst->op))
        *folds |= picks_a_register(f, inst);
    else if (inst->op == OpVectorExtractDynamic || inst->op == OpVectorInsertDynamic)
        *folds |= is_known(f, inst->args[inst->count - 1]);
    uint32_t size = 1;
    if (f->aim == UNROLL_FOR_SIZE) /* a known operand may be a new constant */
        ir_foreach_id(inst, ref)
            size += map_get(&f->known, *ref) == f->number;
    return size;
}

/* Whether the test at the top of a loop will be decided in each copy of the loops around it. */
static bool has_known_test(const Forecast *f, const Cfg *cfg, BlockIndex loop)
{
    const Inst *test = cfg_terminator(cfg, loop + (cfg->blocks[loop].succ_count == 1));
    return test->op == OpBranchConditional && ir_op(f->m, test->prev) != OpSelectionMerge &&
           is_known(f, as_conditional(test)->condition);
}

static bool is_marked(const Cfg *cfg, BlockIndex loop)
{
    return loop_control(cfg, loop) & LoopControlUnrollMask;
}

static bool tests_last(const Cfg *cfg, BlockIndex loop)
{
    return cfg->blocks[loop_latch(cfg, loop)].succ_count > 1;
}

static void forecast_block(Forecast *f, const Cfg *cfg, BlockIndex b, Outcome *copy)
{
    copy->size_before++;
    ir_foreach(f->m, cfg->blocks[b].label, id) {
        if (ir_is_debug_info(f->m, ir_inst(f->m, id)))
            continue;
        copy->size_before++;
        if (!cfg_is_loop_header(cfg, b) || ir_op(f->m, id) != OpPhi)
            copy->size_after += forecast_instruction(f, id, &copy->folds);
        else if (is_counter(f, id, cfg->blocks[loop_latch(cfg, b)].label))
            map_set(&f->known, id, f->number);
    }
}

/* Whether unrolling pays for this loop and each one inside it. It adds to `total`. */
static bool pays(Unroller *u, BlockIndex loop, uint32_t trips, uint32_t depth, Outcome *total)
{
    Forecast *f = u->state;
    const Cfg *cfg = &u->cfg;
    Outcome copy = {0};
    for (BlockIndex b = loop; b < cfg->blocks[loop].merge; b++) {
        if (b == loop || !cfg_is_loop_header(cfg, b)) {
            forecast_block(f, cfg, b, &copy);
            continue;
        }
        if (!depth || !is_marked(cfg, b) || !unroller_takes(u, b))
            return false;
        /* One that counts up to an outer counter is taken to run as often as that does. */
        uint32_t inner = unroller_count_trips(u, b);
        bool is_guess = inner == TRIP_COUNT_UNKNOWN;
        if ((is_guess && f->aim == UNROLL_FOR_SIZE) ||
            !pays(u, b, is_guess ? trips : inner, depth - 1, &copy) ||
            (is_guess && !has_known_test(f, cfg, b)))
            return false;
        b = cfg->blocks[b].merge - 1;
    }
    uint64_t size = copy.size_after * (trips + tests_last(cfg, loop));
    uint64_t allowed = f->aim == UNROLL_FOR_SIZE ? 0 : copy.folds ? LARGE_RESULT : SMALL_RESULT;
    total->size_before += copy.size_before;
    total->size_after += size;
    total->folds |= copy.folds;
    return size <= MAX(copy.size_before, allowed);
}

/* The second copy must end at once: at a test that comes first in the loop. */
static uint32_t trips_if_it_runs_once(Unroller *u, BlockIndex loop)
{
    return trip_count(&u->floats, &u->cfg, loop, !tests_last(&u->cfg, loop), &(uint64_t){0});
}

static uint32_t choose_for_aim(Unroller *u, BlockIndex loop)
{
    Forecast *f = u->state;
    if (!is_marked(&u->cfg, loop))
        return trips_if_it_runs_once(u, loop);
    uint32_t trips = unroller_count_trips(u, loop);
    f->number++;
    if (f->aim == UNROLL_ALL || trips == TRIP_COUNT_UNKNOWN ||
        pays(u, loop, trips, DEEPEST_NEST, &(Outcome){0}))
        return trips;
    return trips_if_it_runs_once(u, loop);
}

static Changes unroll(Pass *pass, LoopChoice choose, void *state, bool is_partial)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Unroller u = unroller_make(m, pass->growth, choose, state);
    u.is_partial = is_partial;
    bool changed = false, pruned = false;
    ir_foreach_editable(m, function)
        changed |= unroll_loops(&u, function, &pruned);
    return changed ? CHANGED_ALL : pruned ? CHANGED_BRANCHES : 0;
}

const ValueType unroll_value = {
    "speed|size", CHOICE_FIELD({"speed", UNROLL_FOR_SPEED}, {"size", UNROLL_FOR_SIZE}),
    .is_optional = true};

Changes pass_unroll(Pass *pass)
{
    Forecast f = {.m = pass->m,
                  .aim = pass->value->text ? (Aim)pass->value->parts[0].number : UNROLL_ALL,
                  .known = {.arena = pass->m->arena}};
    return unroll(pass, choose_for_aim, &f, false);
}

const ValueType unroll_factor_value = {
    "FACTOR", .fields = {{FIELD_INTEGER, .least = 1, .most = LIMIT_UNROLLED_ITERATIONS}}};

/* Each copy keeps its exit test, so the trip count need not be known. */
static uint32_t choose_by_factor(Unroller *u, BlockIndex loop)
{
    return is_marked(&u->cfg, loop) ? *(const uint32_t *)u->state - 1 : TRIP_COUNT_UNKNOWN;
}

Changes pass_unroll_partially(Pass *pass)
{
    uint32_t factor = (uint32_t)pass->value->parts[0].number;
    return factor > 1 ? unroll(pass, choose_by_factor, &factor, true) : 0;
}
