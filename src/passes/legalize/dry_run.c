#include "passes/legalize/dry_run.h"

#include "analysis/constants.h"
#include "analysis/constructs.h"
#include "ir/ir.h"

enum {
    MOST_LANES = 4,
    MOST_TRIPS = 256 /* as many as there are offsets in two dimensions */
};

/* Of a float it counts only whether its bits are exact. */
typedef struct Lanes {
    uint32_t count; /* zero for what is no scalar or short vector */
    Range of[MOST_LANES];
} Lanes;

typedef struct Incoming {
    Id phi;
    Lanes lanes;
} Incoming;

typedef struct BlockState {
    bool is_reached;
    bool was_entered; /* in this iteration; for the header of an inner loop */
    Id only_target;   /* zero if its branch is not decided */
} BlockState;

typedef struct Run {
    const Module *m;
    const Cfg *cfg;
    KnownBits *known;
    const FloatFreedoms *floats;
    BlockIndex loop, end;
    BlockState *blocks; /* from `loop` on */
    IndexMap places;    /* from a value to its place in `values` */
    VEC(Lanes) values;  /* the first is unused */
    VEC(Incoming) incoming;
    uint32_t budget;
} Run;

/* Values */

static Lanes unknown_lanes(const Module *m, Id type)
{
    Constant shape;
    Lanes lanes = {0};
    if (type && constant_shape(m, type, &shape) && shape.columns == 1 && shape.rows <= MOST_LANES)
        while (lanes.count < shape.rows)
            lanes.of[lanes.count++] = range_unknown(shape.width);
    return lanes;
}

static void set_exactly(Lanes *lanes, const Constant *numbers)
{
    for (uint32_t i = 0; i < lanes->count; i++)
        lanes->of[i] = range_exactly(numbers->width, numbers->bits[i]);
}

static void remember(Run *r, Id id, const Lanes *lanes)
{
    if (!map_get(&r->places, id)) {
        map_set(&r->places, id, r->values.count);
        vec_push(r->places.arena, &r->values, *lanes);
    }
    r->values.data[map_get(&r->places, id)] = *lanes;
}

static Lanes lanes_of(Run *r, Id id)
{
    const Module *m = r->m;
    if (map_get(&r->places, id))
        return r->values.data[map_get(&r->places, id)];
    Lanes lanes = unknown_lanes(m, ir_type_of(m, id));
    Constant numbers;
    if (!lanes.count)
        return lanes;
    if (constant_numbers(m, id, &numbers))
        set_exactly(&lanes, &numbers);
    else if (ir_op(m, ir_scalar_type(m, ir_type_of(m, id))) != OpTypeFloat)
        for (uint32_t i = 0; i < lanes.count; i++) /* it was made before the loop */
            lanes.of[i] = known_bits_of(r->known, id, i, r->loop);
    remember(r, id, &lanes);
    return lanes;
}

static bool read_numbers(Run *r, Id id, Constant *numbers)
{
    Lanes lanes = lanes_of(r, id);
    for (uint32_t i = 0; i < lanes.count; i++) {
        if (!range_is_exact(&lanes.of[i]))
            return false;
        numbers->bits[i] = lanes.of[i].ones;
    }
    return lanes.count && constant_shape(r->m, ir_type_of(r->m, id), numbers);
}

/* Instructions. Each of these finds `result` unknown, and fills in what it can. */

static void compute(Run *r, Id id, const Inst *inst, Lanes *result)
{
    const Id *operands;
    Constant numbers[MOST_COMPUTED_OPERANDS], exact[2];
    uint32_t count = constant_operands(r->m, inst, &operands), read = 0;
    if (!count || count > MOST_COMPUTED_OPERANDS)
        return;
    while (read < count && read_numbers(r, operands[read], &numbers[read]))
        read++;
    if (read == count && constant_compute(r->m, r->floats, id, numbers, count, exact)) {
        set_exactly(result, exact);
        return;
    }
    uint32_t glsl = ir_glsl_op(r->m, inst);
    if (count != (glsl ? range_glsl_operands(glsl) : range_core_operands(inst->op)))
        return;
    for (uint32_t lane = 0; lane < result->count; lane++) {
        Range ranges[MOST_COMPUTED_OPERANDS];
        for (uint32_t i = 0; i < count; i++) {
            Lanes operand = lanes_of(r, operands[i]);
            if (!operand.count)
                return;
            ranges[i] = operand.of[MIN(lane, operand.count - 1)];
        }
        uint32_t width = result->of[lane].width;
        result->of[lane] =
            glsl ? range_of_glsl(glsl, width, ranges) : range_of_core(inst->op, width, ranges);
    }
}

static void move_lane(Lanes *to, uint32_t at, const Lanes *from, uint32_t lane)
{
    if (at < to->count && lane < from->count && to->of[at].width == from->of[lane].width)
        to->of[at] = from->of[lane];
}

static void concatenate(Run *r, const Id *parts, uint32_t count, Lanes *result)
{
    for (uint32_t i = 0, at = 0; i < count; i++) {
        Lanes part = lanes_of(r, parts[i]);
        for (uint32_t lane = 0; lane < part.count; lane++)
            move_lane(result, at++, &part, lane);
    }
}

static void shuffle(Run *r, const Inst *inst, Lanes *result)
{
    Lanes first = lanes_of(r, inst->args[0]), second = lanes_of(r, inst->args[1]);
    for (uint32_t i = 0; first.count && i < REST_COUNT(inst, ShuffleOperands); i++) {
        uint32_t lane = as_shuffle(inst)->lanes[i];
        if (lane < first.count)
            move_lane(result, i, &first, lane);
        else
            move_lane(result, i, &second, lane - first.count);
    }
}

static void choose(Run *r, const SelectOperands *select, Lanes *result)
{
    Lanes conditions = lanes_of(r, select->condition), if_true = *result, if_false = *result;
    concatenate(r, &select->if_true, 1, &if_true);
    concatenate(r, &select->if_false, 1, &if_false);
    for (uint32_t i = 0; conditions.count && i < result->count; i++) {
        const Range *condition = &conditions.of[MIN(i, conditions.count - 1)];
        result->of[i] = !range_is_exact(condition) ? range_join(&if_true.of[i], &if_false.of[i])
                        : condition->ones          ? if_true.of[i]
                                                   : if_false.of[i];
    }
}

static void run_instruction(Run *r, Id id, const Inst *inst)
{
    Lanes result = unknown_lanes(r->m, inst->type), from;
    if (!result.count)
        return;
    switch (inst->op) {
    case OpBitcast:
    case OpCopyObject:
    case OpCompositeConstruct: concatenate(r, inst->args, inst->count, &result); break;
    case OpVectorShuffle: shuffle(r, inst, &result); break;
    case OpSelect: choose(r, as_select(inst), &result); break;
    case OpCompositeExtract:
        from = lanes_of(r, as_extract(inst)->composite);
        if (ir_index_count(inst) == 1)
            move_lane(&result, 0, &from, as_extract(inst)->indices[0]);
        break;
    case OpCompositeInsert:
        if (ir_index_count(inst) != 1)
            break;
        from = lanes_of(r, as_insert(inst)->part);
        concatenate(r, &as_insert(inst)->composite, 1, &result);
        move_lane(&result, as_insert(inst)->indices[0], &from, 0);
        break;
    default: compute(r, id, inst, &result);
    }
    remember(r, id, &result);
}

/* Control flow */

static BlockState *state_of(const Run *r, BlockIndex b)
{
    return &r->blocks[b - r->loop];
}

static bool is_taken(const Run *r, BlockIndex from, BlockIndex to)
{
    if (from < r->loop || from >= r->end || !state_of(r, from)->is_reached)
        return false;
    Id only = state_of(r, from)->only_target;
    return !only || only == r->cfg->blocks[to].label;
}

/* Where a phi's values come from. */
typedef enum Edges {
    EDGES_INTO_LOOP,
    EDGES_TAKEN
} Edges;

static Lanes join_entries(Run *r, Id phi, Edges edges)
{
    const Lanes unknown = unknown_lanes(r->m, ir_type_of(r->m, phi));
    Lanes joined = unknown;
    bool is_first = true;
    ir_foreach_entry(ir_inst(r->m, phi), entry) {
        BlockIndex from = cfg_index(r->cfg, entry->from);
        if (edges == EDGES_TAKEN ? !is_taken(r, from, cfg_block_of(r->cfg, phi)) : from >= r->loop)
            continue;
        Lanes lanes = unknown;
        concatenate(r, &entry->value, 1, &lanes);
        for (uint32_t i = 0; i < joined.count; i++)
            joined.of[i] = is_first ? lanes.of[i] : range_join(&joined.of[i], &lanes.of[i]);
        is_first = false;
    }
    return joined;
}

/* An inner loop is not counted: what changes in it is given up. Returns whether any was. */
static bool widen_phis(Run *r, BlockIndex header)
{
    bool changed = false;
    ir_foreach_phi(r->m, r->cfg->blocks[header].label, phi) {
        Lanes lanes = lanes_of(r, phi), next = join_entries(r, phi, EDGES_TAKEN);
        for (uint32_t i = 0; i < lanes.count; i++) {
            if (!range_covers(&lanes.of[i], &next.of[i])) {
                lanes.of[i] = range_unknown(lanes.of[i].width);
                changed = true;
            }
        }
        remember(r, phi, &lanes);
    }
    return changed;
}

/* All at once, since in a header one may be another's value. */
static void set_phis(Run *r, BlockIndex b, Edges edges)
{
    r->incoming.count = 0;
    ir_foreach_phi(r->m, r->cfg->blocks[b].label, phi) {
        Incoming incoming = {phi, join_entries(r, phi, edges)};
        vec_push(r->places.arena, &r->incoming, incoming);
    }
    vec_foreach(const Incoming, incoming, &r->incoming)
        remember(r, incoming->phi, &incoming->lanes);
}

static Id decide_branch(Run *r, const Inst *branch)
{
    if (branch->op != OpBranchConditional && branch->op != OpSwitch)
        return 0;
    Lanes selector = lanes_of(r, as_choice(branch)->selector);
    if (!selector.count || !range_is_exact(selector.of))
        return 0;
    if (branch->op == OpBranchConditional)
        return selector.of->ones ? as_conditional(branch)->if_true
                                 : as_conditional(branch)->if_false;
    for (SwitchCase each = {0}; switch_next_case(r->m, branch, &each);)
        if (range_has(selector.of, each.literal))
            return branch->args[each.label_at];
    return as_switch(branch)->otherwise;
}

static void run_block(Run *r, BlockIndex b)
{
    BlockState *state = state_of(r, b);
    state->is_reached = b == r->loop;
    cfg_foreach_pred(r->cfg, b, pred)
        state->is_reached |= pred < b && is_taken(r, pred, b);
    r->budget -= r->budget != 0;
    if (!state->is_reached)
        return;
    if (b != r->loop && !state->was_entered)
        set_phis(r, b, EDGES_TAKEN);
    state->was_entered = b != r->loop && cfg_is_loop_header(r->cfg, b);
    ir_foreach(r->m, r->cfg->blocks[b].label, id) {
        const Inst *inst = ir_inst(r->m, id);
        r->budget -= r->budget && !ir_is_debug_info(r->m, inst);
        if (inst->op != OpPhi)
            run_instruction(r, id, inst);
    }
    state->only_target = decide_branch(r, cfg_terminator(r->cfg, b));
}

/* Until its inner loops have settled. False if the budget ran out. */
static bool run_iteration(Run *r)
{
    memset(r->blocks, 0, (r->end - r->loop) * sizeof *r->blocks);
    for (bool changed = true; changed && r->budget;) {
        changed = false;
        for (BlockIndex b = r->loop; b < r->end; b++)
            state_of(r, b)->is_reached = false;
        for (BlockIndex b = r->loop; b < r->end; b++)
            run_block(r, b);
        for (BlockIndex b = r->loop; b < r->end; b++)
            changed |=
                state_of(r, b)->is_reached && state_of(r, b)->was_entered && widen_phis(r, b);
    }
    return r->budget != 0;
}

uint32_t dry_run_trips(KnownBits *known, const FloatFreedoms *floats, BlockIndex loop,
                       uint32_t *budget)
{
    const Cfg *cfg = known->cfg;
    BlockIndex end = cfg->blocks[loop].merge;
    if (end <= loop || !*budget)
        return TRIP_COUNT_UNKNOWN;
    Run r = {.m = cfg->m,
             .cfg = cfg,
             .known = known,
             .floats = floats,
             .loop = loop,
             .end = end,
             .blocks = arena_array(known->arena, BlockState, end - loop),
             .places = {.arena = known->arena},
             .budget = *budget};
    vec_push(known->arena, &r.values, (Lanes){0});
    uint32_t trips = TRIP_COUNT_UNKNOWN;
    for (uint32_t i = 0; i <= MOST_TRIPS && trips == TRIP_COUNT_UNKNOWN; i++) {
        set_phis(&r, loop, i ? EDGES_TAKEN : EDGES_INTO_LOOP);
        if (!run_iteration(&r))
            break;
        if (!is_taken(&r, loop_latch(cfg, loop), loop))
            trips = i;
    }
    *budget = r.budget;
    return trips;
}
