#include "jobs/pipeline/terms.h"

#include "analysis/constants.h"
#include "analysis/cost.h"
#include "analysis/speculation.h"
#include "base/floats.h"
#include "edit/convert.h"
#include "edit/import.h"
#include "edit/values.h"
#include "jobs/pipeline/sensitivity.h"

enum {
    DEEPEST_TERM = 48, /* it bounds the recursion, here and in terms_build */
    MOST_TERMS = 1 << 14,
    MODEST_MAGNITUDE = 1 << 24,
    NO_INSTANCE = 1 /* the place of what was found to be no term */
};

Terms *terms_start(const Boundary *boundary, Direction side, UniformMover *uniforms)
{
    Terms *t = arena_array(boundary->arena, Terms, 1);
    *t = (Terms){boundary->stages[side],
                 boundary->stages[opposite_direction(side)],
                 side,
                 uniforms,
                 boundary->arena,
                 .places = {.stage = boundary->stages[side]},
                 .operations = hash_make(boundary->arena, 0)};
    vec_push(t->arena, &t->terms, (Term){0});
    vec_push(t->arena, &t->instances, (Instance){0});
    return t;
}

/* These facts do not say which entry point has a mode or an Invariant output, so none may. */
static bool has_plain_arithmetic(const Module *m)
{
    FloatFreedoms freedoms = float_freedoms(m);
    return !(effects_of_modes(m) & (MODE_SETS_FLOATS | MODE_POISONS)) &&
           (float_freedom_at(&freedoms, 32) & FLOAT_FAST_MATH) == FLOAT_FAST_MATH;
}

bool terms_compute_alike(Terms *t)
{
    if (!t->memory.m) {
        t->memory = memory_facts(t->stage->m, t->arena);
        t->computes_alike =
            has_plain_arithmetic(t->stage->m) && has_plain_arithmetic(t->neighbour->m);
    }
    return t->computes_alike;
}

static TermId add_term(Terms *t, Term term)
{
    vec_push(t->arena, &t->terms, term);
    return t->terms.count - 1;
}

TermId terms_add_cell(Terms *t, Term cell)
{
    cell.kind = TERM_CELL;
    return add_term(t, cell);
}

void terms_bind(Terms *t, Origin origin, Instance instance)
{
    if (origin_map_get(&t->places, origin))
        return;
    if (instance.term)
        vec_push(t->arena, &t->instances, instance);
    origin_map_set(&t->places, origin, instance.term ? t->instances.count : NO_INSTANCE);
}

/* Floats */

bool is_power_of_two(double value)
{
    const uint32_t fraction_bits = 52;
    return value != 0 && is_modest(value) && is_modest(1 / value) &&
           !(double_to_bits(value) & low_bits(fraction_bits));
}

bool is_modest(double value)
{
    return value >= -MODEST_MAGNITUDE && value <= MODEST_MAGNITUDE;
}

static bool is_float(const Terms *t, const Term *term)
{
    return ir_op(t->stage->m, term->type) == OpTypeFloat;
}

static const Term *operand_of(const Terms *t, const Term *term, uint32_t index)
{
    return term_at(t, term->operands[index]);
}

static bool is_constant_that(const Terms *t, const Term *term, bool (*holds)(double))
{
    double value;
    return term->kind == TERM_CONSTANT && origin_float(t->stage, term->origin, &value) &&
           holds(value);
}

static bool is_safe_divisor(double value)
{
    return value != 0 && is_modest(1 / value);
}

/* Whether it can make an infinity of ordinary numbers. */
static bool may_overflow(const Terms *t, const Term *term, const Inst *inst)
{
    switch (ir_glsl_op(t->stage->m, inst)) {
    case 0:
        return inst->op == OpBitcast || inst->op == OpQuantizeToF16 ||
               (inst->op == OpFDiv &&
                !is_constant_that(t, operand_of(t, term, 1), is_safe_divisor));
    case GlslTan:
    case GlslSinh:
    case GlslCosh:
    case GlslAtanh:
    case GlslPow:
    case GlslExp:
    case GlslLog:
    case GlslExp2:
    case GlslLog2:
    case GlslInverseSqrt:
    case GlslMatrixInverse:
    case GlslLdexp:
    case GlslUnpackHalf2x16: return true;
    default: return false;
    }
}

/* Compilers fuse and regroup such operations with those around them. */
static bool may_round_otherwise(const Terms *t, const Term *term, const Inst *inst)
{
    uint32_t glsl = ir_glsl_op(t->stage->m, inst);
    if (!is_float(t, term))
        return false;
    if (glsl)
        return glsl > GlslFract && (glsl < GlslFMin || glsl > GlslSClamp) && glsl != GlslStep;
    if (inst->op == OpFMul || inst->op == OpVectorTimesScalar)
        return !is_constant_that(t, operand_of(t, term, 0), is_power_of_two) &&
               !is_constant_that(t, operand_of(t, term, 1), is_power_of_two);
    return op_is_arithmetic(inst->op) && inst->op != OpFNegate;
}

/* A bit for each of the instruction's operands that has an interpolated scalar. */
static uint32_t smooth_operands(const Terms *t, const Term *term, const Inst *inst)
{
    const Id *values;
    uint32_t count = constant_operands(t->stage->m, inst, &values), mask = 0, next = 0;
    bool by_lane = value_works_by_lane(t->stage->m, inst);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t left = by_lane ? 1 : origins_in(t->stage, values[i]); left; left--)
            mask |= (uint32_t)(operand_of(t, term, next++)->variation == VARIES_SMOOTHLY) << i;
    return mask;
}

static bool is_affine(const Terms *t, const Term *term, const Inst *inst)
{
    const uint32_t first = 1, second = 2, third = 4, both = first | second;
    uint32_t smooth = smooth_operands(t, term, inst);
    switch (ir_glsl_op(t->stage->m, inst)) {
    case 0: break;
    case GlslRadians:
    case GlslDegrees: return true;
    case GlslFma:
    case GlslCross: return (smooth & both) != both;
    case GlslFMix: return smooth == third || !(smooth & third);
    default: return false;
    }
    switch (inst->op) {
    case OpFNegate:
    case OpFAdd:
    case OpFSub:
    case OpSelect: return true; /* a condition is never interpolated */
    case OpFDiv: return smooth == first;
    case OpFMul:
    case OpDot:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar:
    case OpVectorTimesMatrix:
    case OpMatrixTimesVector: return smooth != both;
    default: return false;
    }
}

/* Operations */

static bool is_word_or_bool(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeBool ||
           (ir_is_scalar_type(m, type) && ir_scalar_width(m, type) == 32);
}

/* Takes in how an operand varies. False if that does not go with the others. */
static bool join_variation(Term *term, const Term *operand)
{
    const Term *greater = operand->variation > term->variation ? operand : term;
    const Term *lesser = greater == term ? operand : term;
    bool agrees = lesser->variation <= VARIES_STEADILY
                      ? lesser->variation == VARIES_NEVER || !(greater->flags & CELL_RATE)
                      : lesser->variation == greater->variation && lesser->flags == greater->flags;
    term->flags = greater->flags;
    term->variation = greater->variation;
    return agrees;
}

/* The earlier stage runs for vertices that no fragment comes of, so nothing that goes there may be
 * undefined for any operands. What comes from there may, if it was sure to run. */
static bool may_move(Terms *t, const Term *term, const Inst *inst)
{
    const Module *m = t->stage->m;
    Id id = term->origin.value;
    bool is_downstream = t->side == OUTPUTS;
    bool may_be_relaxed = is_downstream && term->variation == VARIES_NEVER;
    if (value_traits(m, id) & ~(may_be_relaxed ? (uint32_t)TRAIT_RELAXED : 0) ||
        !terms_compute_alike(t))
        return false;
    if (!speculation_is_safe(&t->memory, id) && !(is_downstream && stage_always_runs(t->stage, id)))
        return false;

    /* An infinity at a vertex is interpolated to a NaN, where the product would have been one. */
    bool is_smooth = term->variation == VARIES_SMOOTHLY;
    if (is_smooth && (term->may_be_infinite || !is_affine(t, term, inst) ||
                      sum_may_quantize(t->stage, term->origin)))
        return false;
    return is_downstream || !may_round_otherwise(t, term, inst) ||
           !sensitivity_forbids_rounding(sensitivity_of(t->stage, term->origin), is_smooth);
}

/* For an instruction that works by lane, which lane it was does not matter. */
static uint32_t lane_key(const Module *m, const Term *term)
{
    return value_works_by_lane(m, ir_inst(m, term->origin.value)) ? 0 : term->origin.scalar + 1;
}

static bool are_equal(const Module *m, const Term *a, const Term *b)
{
    const Inst *x = ir_inst(m, a->origin.value), *y = ir_inst(m, b->origin.value);
    return x->op == y->op && ir_glsl_op(m, x) == ir_glsl_op(m, y) && a->type == b->type &&
           lane_key(m, a) == lane_key(m, b) && (!lane_key(m, a) || x->type == y->type) &&
           a->operand_count == b->operand_count &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands) == 0;
}

static TermId intern_operation(Terms *t, Term term)
{
    const Module *m = t->stage->m;
    uint32_t hash = hash_words(ir_op(m, term.origin.value), term.operands, term.operand_count);
    HashSlot *slot = hash_first(&t->operations, hash);
    for (; slot->value; slot = hash_next(&t->operations, slot, hash))
        if (are_equal(m, &term, term_at(t, slot->value)))
            return slot->value;
    term.operands = arena_copy(t->arena, term.operands, term.operand_count * sizeof *term.operands);
    hash_fill(&t->operations, slot, hash, t->terms.count);
    return add_term(t, term);
}

static void weigh_operation(Terms *t, Term *term, const Inst *inst)
{
    Id id = term->origin.value;
    uint32_t origins = origins_in(t->stage, id), scalars = MAX(origins, 1);
    Divergence divergence = term->variation == VARIES_NEVER ? UNIFORM_DYNAMICALLY : DIVERGENT;
    term->cost = (cost_at(t->stage->m, id, divergence) + scalars - 1) / scalars;
    term->whole_cost = MIN(term->whole_cost + term->cost, (uint32_t)COST_MOST);
    term->rounds |= may_round_otherwise(t, term, inst);
    term->may_be_infinite =
        is_float(t, term) && (term->may_be_infinite || may_overflow(t, term, inst));
}

static Instance find_at_depth(Terms *t, Origin origin, uint32_t depth);

static Instance make_operation(Terms *t, Origin origin, uint32_t depth)
{
    const Module *m = t->stage->m;
    const Inst *inst = ir_inst(m, origin.value);
    Origin scalars[MOST_FOLLOWED];
    TermId operands[MOST_FOLLOWED] = {0};
    Term term = {TERM_OPERATION, .type = ir_scalar_type(m, inst->type), .origin = origin,
                 .operands = operands};
    /* Later opcodes need capabilities. */
    if (depth == DEEPEST_TERM || t->terms.count > MOST_TERMS || inst->op > OpBitCount ||
        !is_word_or_bool(m, term.type) || ir_effect(m, inst) < EFFECT_GUARDED)
        return (Instance){0};
    term.operand_count = origin_operands(t->stage, origin, scalars);
    uint32_t vertex = 0;
    for (uint32_t i = 0; i < term.operand_count; i++) {
        Instance found = find_at_depth(t, scalars[i], depth + 1);
        const Term *operand = term_at(t, operands[i] = found.term);
        if (!found.term || !join_variation(&term, operand) ||
            (vertex && found.vertex && vertex != found.vertex))
            return (Instance){0};
        vertex = vertex ? vertex : found.vertex;
        term.depth = MAX(term.depth, operand->depth + 1);
        term.whole_cost += operand->whole_cost;
        term.rounds |= operand->rounds;
        term.may_be_infinite |= operand->may_be_infinite;
    }
    if (!term.operand_count || term.depth > DEEPEST_TERM)
        return (Instance){0};
    weigh_operation(t, &term, inst);
    return may_move(t, &term, inst) ? (Instance){intern_operation(t, term), vertex} : (Instance){0};
}

static Id scalar_type_at(Stage *stage, Origin origin)
{
    Id type = ir_type_of(stage->m, origin.value);
    while (!ir_is_scalar_type(stage->m, type))
        part_descend(stage, &type, &origin.scalar);
    return type;
}

static Instance make_instance(Terms *t, Origin origin, uint32_t depth)
{
    const Module *m = t->stage->m;
    bool is_load = ir_op(m, origin.value) == OpLoad;
    if (!is_load && !ir_is_constant(m, origin.value))
        return make_operation(t, origin, depth);
    Term term = {is_load ? TERM_UNIFORM : TERM_CONSTANT, .type = scalar_type_at(t->stage, origin),
                 .origin = origin};
    uint64_t bits;
    if (!is_word_or_bool(m, term.type) ||
        !(is_load ? uniforms_can_load(t->uniforms, origin) : ir_const_bits(m, origin.value, &bits)))
        return (Instance){0};
    term.may_be_infinite = !is_load && is_float(t, &term) && !is_constant_that(t, &term, is_modest);
    return (Instance){.term = add_term(t, term)};
}

Instance terms_found(const Terms *t, Origin origin)
{
    return t->instances.data[MAX(origin_map_get(&t->places, origin), NO_INSTANCE) - 1];
}

static Instance find_at_depth(Terms *t, Origin origin, uint32_t depth)
{
    origin = origin_trace(t->stage, origin);
    if (!origin.value || origin_map_get(&t->places, origin))
        return terms_found(t, origin);
    Instance instance = make_instance(t, origin, depth);
    terms_bind(t, origin, instance);
    return instance;
}

Instance terms_find(Terms *t, Origin origin)
{
    return find_at_depth(t, origin, 0);
}

Instance terms_expand(Terms *t, Origin origin)
{
    return make_operation(t, origin, 0);
}

/* Building */

/* Of a scalar, vector or matrix. */
static Id import_shape(const Terms *t, Id type)
{
    Importer importer = {t->neighbour->m, t->stage->m, .copies = {.arena = t->arena}};
    return import_type(&importer, type);
}

/* Puts a value of that type together from the terms at `*next`, and steps over them. */
static Id build_whole(TermBuilder *b, Id type, const TermId **next)
{
    const Module *m = b->terms->stage->m;
    if (ir_is_scalar_type(m, type))
        return terms_build(b, *(*next)++);
    uint32_t count = ir_element_count(m, type);
    Id *parts = arena_array(b->terms->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = build_whole(b, ir_element_type(m, type, i), next);
    return build(b->builder, OpCompositeConstruct, import_shape(b->terms, type), parts, count);
}

/* An instruction that does not work by lane is repeated whole, so that it rounds as it did. */
static Id build_operation(TermBuilder *b, const Term *term)
{
    const Module *m = b->terms->stage->m;
    const Inst *inst = ir_inst(m, term->origin.value);
    bool by_lane = value_works_by_lane(m, inst);
    const Id *values;
    const TermId *next = term->operands;
    Id operands[MOST_COMPUTED_OPERANDS];
    uint32_t count = constant_operands(m, inst, &values), glsl = ir_glsl_op(m, inst);
    for (uint32_t i = 0; i < count; i++)
        operands[i] =
            by_lane ? terms_build(b, *next++) : build_whole(b, ir_type_of(m, values[i]), &next);
    Id type = import_shape(b->terms, by_lane ? term->type : inst->type);
    uint32_t op = inst->op == OpVectorTimesScalar ? OpFMul : inst->op;
    Id value = glsl ? build_glsl(b->builder, (GlslOp)glsl, type, operands, count)
                    : build(b->builder, op, type, operands, count);
    return origin_extract(b->terms->neighbour, b->builder,
                          (Origin){value, by_lane ? 0 : term->origin.scalar});
}

static Id build_term(TermBuilder *b, const Term *term)
{
    Terms *t = b->terms;
    Id type = import_shape(t, term->type);
    uint64_t bits = 0;
    switch (term->kind) {
    case TERM_CONSTANT:
        ir_const_bits(t->stage->m, term->origin.value, &bits);
        return ir_const_scalar(t->neighbour->m, type, bits);
    case TERM_UNIFORM: return uniforms_load(t->uniforms, term->origin, b->builder);
    case TERM_CELL: return build_reinterpret(b->builder, type, b->read_cell(b->user, term->cell));
    default: return build_operation(b, term);
    }
}

Id terms_build(TermBuilder *b, TermId id)
{
    b->values.arena = b->terms->arena;
    if (!map_get(&b->values, id))
        map_set(&b->values, id, build_term(b, term_at(b->terms, id)));
    return map_get(&b->values, id);
}
