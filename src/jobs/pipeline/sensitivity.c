/* It starts at the operands of what is not smooth, and spreads to what those are computed from. An
 * edge spreads only through what is linear in pieces: behind anything else a value is unlikely to
 * lie on it over a whole region. What is not followed, as through memory or a call, counts as the
 * worst. */
#include "jobs/pipeline/sensitivity.h"

#include "analysis/constants.h"
#include "analysis/resources.h"

enum {
    GREATEST_ADDEND = 256 /* beside it a number still has 15 bits after the point */
};

typedef struct Sensitivities {
    OriginMap levels;
    uint8_t *of_inputs;
} Sensitivities;

typedef struct Spreader {
    Stage *stage;
    OriginMap *levels;
    VEC(Origin) pending;
    BitSet plain_stores; /* to outputs that are only passed on */
} Spreader;

static bool is_sum(const Module *m, const Inst *inst)
{
    return inst->op == OpFAdd || inst->op == OpFSub || ir_glsl_op(m, inst) == GlslFma;
}

/* Returns how many there are. That of a fused product is left out. */
static uint32_t find_addends(Stage *stage, Origin origin, Origin addends[2])
{
    Origin operands[MOST_FOLLOWED];
    if (!origin.value || !is_sum(stage->m, ir_inst(stage->m, origin.value)))
        return 0;
    uint32_t end = origin_operands(stage, origin, operands), count = 0;
    for (uint32_t i = end > 2 ? 2 : 0; i < end && count < 2; i++)
        addends[count++] = origin_trace(stage, operands[i]);
    return count;
}

static bool has_addend(Stage *stage, Origin sum, Origin addend)
{
    Origin addends[2];
    double x, y;
    for (uint32_t i = find_addends(stage, sum, addends); i--;)
        if (origins_are_equal(stage->m, addends[i], addend) ||
            (origin_float(stage, addends[i], &x) && origin_float(stage, addend, &y) && x == -y))
            return true;
    return false;
}

bool sum_may_quantize(Stage *stage, Origin origin)
{
    Origin addends[2];
    uint32_t count = find_addends(stage, origin, addends);
    double value;
    for (uint32_t i = 0; i < count; i++)
        if ((origin_float(stage, addends[i], &value) && MAX(value, -value) > GREATEST_ADDEND) ||
            (count == 2 && has_addend(stage, addends[i], addends[1 - i])))
            return true;
    return false;
}

static void raise_to(Spreader *s, Origin origin, Sensitivity level)
{
    origin = origin_trace(s->stage, origin);
    if (!origins_in(s->stage, origin.value) || ir_is_constant(s->stage->m, origin.value) ||
        origin_map_get(s->levels, origin) >= level)
        return;
    origin_map_set(s->levels, origin, level);
    vec_push(s->stage->m->arena, &s->pending, origin);
}

static bool may_hold_floats(const Module *m, Id value)
{
    uint32_t op = ir_op(m, ir_scalar_type(m, ir_type_of(m, value)));
    return op == OpTypeFloat || op == OpTypeStruct || op == OpTypeArray;
}

static void raise_all(Spreader *s, Id value, Sensitivity level)
{
    uint32_t count = level && may_hold_floats(s->stage->m, value) ? origins_in(s->stage, value) : 0;
    for (uint32_t i = 0; i < count; i++)
        raise_to(s, (Origin){value, i}, level);
}

static Sensitivity glsl_sensitivity(uint32_t op, uint32_t operand)
{
    switch (op) {
    case GlslRound:
    case GlslRoundEven:
    case GlslTrunc:
    case GlslFloor:
    case GlslCeil:
    case GlslFract:
    case GlslModf:
    case GlslModfStruct:
    case GlslFrexp:
    case GlslFrexpStruct: return SENSITIVE_EVERYWHERE;
    case GlslFSign:
    case GlslStep:
    case GlslSqrt:
    case GlslInverseSqrt:
    case GlslLog:
    case GlslLog2:
    case GlslAsin:
    case GlslAcos:
    case GlslAcosh:
    case GlslAtanh:
    case GlslAtan2:
    case GlslFaceForward: return SENSITIVE_AT_AN_EDGE;
    case GlslPow: return operand ? SENSITIVE_NOWHERE : SENSITIVE_AT_AN_EDGE;
    default:
        return op >= GlslPackSnorm4x8 && op <= GlslPackHalf2x16 ? SENSITIVE_EVERYWHERE
                                                                : SENSITIVE_NOWHERE;
    }
}

/* Of an instruction on numbers, to one of its operands. */
static Sensitivity operand_sensitivity(const Module *m, const Inst *inst, uint32_t operand)
{
    if (ir_glsl_op(m, inst))
        return glsl_sensitivity(ir_glsl_op(m, inst), operand);
    if (inst->op >= OpFOrdLessThan && inst->op <= OpFUnordGreaterThanEqual)
        return SENSITIVE_AT_AN_EDGE;
    if (inst->op == OpFDiv)
        return operand ? SENSITIVE_AT_AN_EDGE : SENSITIVE_NOWHERE;
    bool is_smooth = ir_op(m, ir_scalar_type(m, inst->type)) == OpTypeFloat && inst->op != OpFMod &&
                     inst->op != OpFRem && inst->op != OpBitcast;
    return is_smooth ? SENSITIVE_NOWHERE : SENSITIVE_EVERYWHERE;
}

/* Samplers round their coordinates to far fewer bits. */
static bool is_indifferent(const Spreader *s, Id id, const Inst *inst)
{
    const Module *m = s->stage->m;
    if (inst->op == OpPhi || origin_passes_through(inst))
        return origins_in(s->stage, id) != 0;
    return bitset_has(&s->plain_stores, id) || ir_is_debug_info(m, inst) ||
           (grammar_instruction(inst->op)->instruction_class == CLASS_IMAGE &&
            ir_effect(m, inst) >= EFFECT_DERIVATIVE);
}

static void seed_sum(Spreader *s, Id id)
{
    Origin operands[MOST_FOLLOWED];
    for (Origin sum = {id, 0}; sum.scalar < origins_in(s->stage, id); sum.scalar++)
        if (sum_may_quantize(s->stage, sum))
            for (uint32_t i = origin_operands(s->stage, sum, operands); i--;)
                raise_to(s, operands[i], SENSITIVE_EVERYWHERE);
}

static void seed(Spreader *s, Id id)
{
    const Module *m = s->stage->m;
    const Inst *inst = ir_inst(m, id);
    const Id *operands;
    uint32_t count = constant_operands(m, inst, &operands);
    for (uint32_t i = 0; i < count; i++)
        raise_all(s, operands[i], operand_sensitivity(m, inst, i));
    if (is_sum(m, inst))
        seed_sum(s, id);
    if (!count && !is_indifferent(s, id, inst))
        ir_foreach_id(inst, ref)
            raise_all(s, *ref, SENSITIVE_EVERYWHERE);
}

static bool is_linear_in_pieces(uint32_t glsl)
{
    return glsl == GlslFAbs || (glsl >= GlslFMin && glsl <= GlslFMix) || glsl == GlslFma ||
           (glsl >= GlslNMin && glsl <= GlslNClamp);
}

static void spread(Spreader *s, Origin origin)
{
    const Module *m = s->stage->m;
    const Inst *inst = ir_inst(m, origin.value);
    Sensitivity level = (Sensitivity)origin_map_get(s->levels, origin);
    uint32_t glsl = ir_glsl_op(m, inst);
    if (inst->op == OpPhi) {
        ir_foreach_entry(inst, entry)
            raise_to(s, (Origin){entry->value, origin.scalar}, level);
    } else if (origin_passes_through(inst)) {
        raise_to(s, origin, level); /* the trace gave up here */
    } else if (level == SENSITIVE_EVERYWHERE || !glsl || is_linear_in_pieces(glsl)) {
        Origin operands[MOST_FOLLOWED];
        uint32_t count = origin_operands(s->stage, origin, operands);
        for (uint32_t i = 0; i < count; i++)
            if (may_hold_floats(m, operands[i].value))
                raise_to(s, operands[i], level);
    }
}

static void note_inputs(Stage *stage, Sensitivities *found)
{
    const PortSet *inputs = &stage->sides[INPUTS];
    found->of_inputs = arena_zeroed(stage->m->arena, uint8_t, inputs->cells.count);
    vec_foreach(const PortAccess, access, &inputs->accesses) {
        uint32_t count = part_size(stage, access->type);
        bool is_followed = origins_in(stage, access->id) == count;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t level = is_followed ? origin_map_get(&found->levels, (Origin){access->id, i})
                                         : SENSITIVE_EVERYWHERE;
            uint8_t *cell = &found->of_inputs[access->first + i];
            *cell = (uint8_t)MAX(*cell, level);
        }
    }
}

static const Sensitivities *analyse(Stage *stage)
{
    if (stage->sensitivities)
        return stage->sensitivities;
    Module *m = stage->m;
    Sensitivities *found = arena_zeroed(m->arena, Sensitivities, 1);
    found->levels.stage = stage;
    Spreader s = {stage, &found->levels, .plain_stores = bitset_make(m->arena, 0)};
    const PortSet *outputs = &stage->sides[OUTPUTS];
    vec_foreach(const PortAccess, access, &outputs->accesses) {
        const Cell *cell = &outputs->cells.data[access->first];
        if (!cell_is_built_in(cell) && !cell->is_read)
            bitset_add(&s.plain_stores, access->id);
    }
    IdVec functions = stage_functions(stage, stage->entry_point, m->arena);
    vec_foreach(const Id, function, &functions)
        ir_foreach_in_function(m, *function, id)
            seed(&s, id);
    while (s.pending.count)
        spread(&s, vec_pop(&s.pending));
    note_inputs(stage, found);
    return stage->sensitivities = found;
}

Sensitivity sensitivity_of(Stage *stage, Origin origin)
{
    return (Sensitivity)origin_map_get(&analyse(stage)->levels, origin);
}

Sensitivity sensitivity_of_input(Stage *stage, uint32_t cell)
{
    return (Sensitivity)analyse(stage)->of_inputs[cell];
}
