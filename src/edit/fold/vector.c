/* Chains of inserts, shuffles, constructs and extracts on vectors.
 *
 * Each lane of the result is traced back to where it was computed, and the result is then made from
 * those sources in one instruction if one can do it. The links in between die if nothing else uses
 * them. The choice depends on the sources alone, so a result in its final form stays so. */
#include "edit/fold/fold.h"

enum {
    LONGEST_TRACE = 24
};

#define UNDEFINED_LANE UINT32_MAX

/* A lane may be known both as a scalar and as part of a vector. If neither, it is undefined. */
typedef struct Lane {
    Id scalar;
    Id vector;
    uint32_t index;
} Lane;

/* Whether tracing ends at a vector. */
static inline bool is_source(const Module *m, Id vector)
{
    uint32_t op = ir_op(m, vector);
    return op != OpCompositeInsert && op != OpVectorShuffle && op != OpCompositeConstruct &&
           op != OpCompositeConstructReplicateEXT && op != OpUndef && !op_is_plain_constant(op);
}

static inline Lane scalar_lane(const Module *m, Id scalar)
{
    const Inst *inst = ir_inst(m, scalar);
    if (inst->op != OpCompositeExtract)
        return (Lane){inst->op == OpUndef ? 0 : scalar, 0, 0};
    Id whole = ir_resolve(m, as_extract(inst)->composite);
    return ir_op(m, ir_type_of(m, whole)) == OpTypeVector
               ? (Lane){scalar, whole, as_extract(inst)->indices[0]}
               : (Lane){scalar, 0, 0};
}

static Lane trace(Module *m, Id vector, uint32_t index)
{
    for (uint32_t steps = 0; steps < LONGEST_TRACE && !is_source(m, vector); steps++) {
        const Inst *inst = fold_look(m, vector);
        const Id *part = inst->args;
        switch (inst->op) {
        case OpCompositeInsert:
            if (as_insert(inst)->indices[0] == index)
                return scalar_lane(m, as_insert(inst)->part);
            vector = as_insert(inst)->composite;
            continue;
        case OpVectorShuffle:
            index = as_shuffle(inst)->lanes[index];
            if (index == UNDEFINED_LANE)
                return (Lane){0};
            break;
        case OpCompositeConstruct: break;
        case OpCompositeConstructReplicateEXT: return scalar_lane(m, as_unary(inst)->value);
        default: {
            Id element = ir_const_element(m, vector, index);
            return element ? scalar_lane(m, element) : (Lane){0, vector, index};
        }
        }
        while (index >= ir_lanes_of(m, *part))
            index -= ir_lanes_of(m, *part++);
        vector = *part;
        if (ir_op(m, ir_type_of(m, vector)) != OpTypeVector)
            return ir_is_scalar_type(m, ir_type_of(m, vector)) ? scalar_lane(m, vector) : (Lane){0};
    }
    return (Lane){0, vector, index};
}

static bool is_undefined(Lane lane)
{
    return !lane.scalar && !lane.vector;
}

/* Constants and shuffles are out of reach for types that may only be stored. */
static bool is_ordinary_vector(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeVector && ir_lane_count(m, type) <= LIMIT_VECTOR_COMPONENTS &&
           type_allows_arithmetic(m, type) && !ir_has_capability(m, CapabilityLongVectorEXT);
}

Id fold_vector_extract(Folder *f, Id vector, uint32_t index)
{
    Module *m = f->m;
    if (is_source(m, vector) || !is_ordinary_vector(m, ir_type_of(m, vector)))
        return 0;
    Lane lane = trace(m, vector, index);
    if (is_undefined(lane))
        return ir_undef(m, f->inst->type);
    if (lane.scalar)
        return lane.scalar;
    return lane.vector == vector ? 0
                                 : fold_to(f, OpCompositeExtract, WORDS(lane.vector, lane.index));
}

typedef struct Lanes {
    Lane at[LIMIT_VECTOR_COMPONENTS];
    uint32_t count;
    Id vectors[2];
    uint32_t vector_count; /* three means more */
    uint32_t constants, undefined, loose_scalars;
} Lanes;

static void trace_parts(Module *m, const Inst *construct, Lane *lane)
{
    for (uint32_t i = 0; i < construct->count; i++) {
        Id part = construct->args[i];
        const Inst *type = ir_inst(m, ir_type_of(m, part));
        if (type->op != OpTypeVector)
            *lane++ = scalar_lane(m, part);
        for (uint32_t k = 0; type->op == OpTypeVector && k < as_vector_type(type)->count; k++)
            *lane++ = is_source(m, part) ? (Lane){0, part, k} : trace(m, part, k);
    }
}

static void trace_all(Folder *f, Lanes *lanes)
{
    Module *m = f->m;
    lanes->count = ir_lane_count(m, f->inst->type);
    lanes->vector_count = lanes->constants = lanes->undefined = lanes->loose_scalars = 0;
    lanes->vectors[0] = lanes->vectors[1] = 0;
    bool is_construct = f->inst->op == OpCompositeConstruct;
    if (is_construct)
        trace_parts(m, f->inst, lanes->at);
    for (uint32_t i = 0; i < lanes->count; i++) {
        if (!is_construct)
            lanes->at[i] = trace(m, f->id, i);
        Lane lane = lanes->at[i];
        if (is_undefined(lane))
            lanes->undefined++;
        else if (ir_is_constant(m, lane.scalar))
            lanes->constants++;
        else if (!lane.vector)
            lanes->loose_scalars++;
        else if (lane.vector == lanes->vectors[0] || lane.vector == lanes->vectors[1])
            continue;
        else if (lanes->vector_count < 2)
            lanes->vectors[lanes->vector_count++] = lane.vector;
        else
            lanes->vector_count = 3;
    }
}

/* The constant lanes in their places, with the first of them in all other places. */
static Id constant_lanes(Folder *f, const Lanes *lanes)
{
    Id parts[LIMIT_VECTOR_COMPONENTS], filler = 0;
    for (uint32_t i = lanes->count; i-- > 0;)
        if (ir_is_constant(f->m, lanes->at[i].scalar))
            filler = lanes->at[i].scalar;
    for (uint32_t i = 0; i < lanes->count; i++)
        parts[i] = ir_is_constant(f->m, lanes->at[i].scalar) ? lanes->at[i].scalar : filler;
    return ir_const_composite(f->m, f->inst->type, parts, lanes->count);
}

static Id become(Folder *f, uint32_t op, const uint32_t *args, uint32_t count)
{
    const Inst *inst = f->inst;
    bool same = inst->op == op && inst->count == count &&
                memcmp(inst->args, args, count * sizeof *args) == 0;
    return same ? 0 : fold_to(f, op, args, count);
}

/* How many lanes from `first` on are the whole of one vector in order; zero if they are not. */
static uint32_t whole_vector_at(const Module *m, const Lanes *lanes, uint32_t first)
{
    Id vector = lanes->at[first].vector;
    uint32_t count = vector ? ir_lanes_of(m, vector) : 0;
    for (uint32_t i = 0; i < count; i++)
        if (first + i == lanes->count || lanes->at[first + i].vector != vector ||
            lanes->at[first + i].index != i)
            return 0;
    return count;
}

/* Fills `parts` with whole vectors and scalars that need no extract, and returns how many. With
 * `use_extracts`, scalars that were extracted from a vector will do too. */
static uint32_t list_parts(Folder *f, const Lanes *lanes, bool use_extracts, Id *parts)
{
    Module *m = f->m;
    uint32_t count = 0;
    for (uint32_t i = 0; i < lanes->count; count++) {
        Lane lane = lanes->at[i];
        uint32_t whole = whole_vector_at(m, lanes, i);
        if (!whole && lane.vector && (!use_extracts || !lane.scalar))
            return 0;
        parts[count] = whole         ? lane.vector
                       : lane.scalar ? lane.scalar
                                     : ir_undef(m, ir_scalar_type(m, f->inst->type));
        i += whole ? whole : 1;
    }
    return count;
}

static Id make_shuffle(Folder *f, const Lanes *lanes)
{
    Id first = lanes->vectors[0], second = lanes->vectors[1];
    if (!second)
        second = lanes->constants ? constant_lanes(f, lanes) : first;
    uint32_t args[2 + LIMIT_VECTOR_COMPONENTS] = {first, second};
    uint32_t first_lanes = ir_lanes_of(f->m, first);
    for (uint32_t i = 0; i < lanes->count; i++) {
        Lane lane = lanes->at[i];
        args[2 + i] = is_undefined(lane)     ? MIN(i, first_lanes - 1)
                      : lane.vector == first ? lane.index
                      : lane.vector          ? first_lanes + lane.index
                                             : first_lanes + i;
    }
    return become(f, OpVectorShuffle, args, 2 + lanes->count);
}

/* The lanes that `vector` does not already hold in place, as a mask. */
static uint32_t lanes_out_of_place(const Lanes *lanes, Id vector)
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < lanes->count; i++)
        if (!is_undefined(lanes->at[i]) &&
            (lanes->at[i].vector != vector || lanes->at[i].index != i))
            mask |= 1u << i;
    return mask;
}

/* A swizzle of a source, as long as it neither widens that nor is all of it. */
static bool is_final_shuffle(const Module *m, const Inst *inst)
{
    const ShuffleOperands *shuffle = as_shuffle(inst);
    if (shuffle->first != shuffle->second || !is_source(m, shuffle->first))
        return false;
    uint32_t count = REST_COUNT(inst, ShuffleOperands), lanes = ir_lanes_of(m, shuffle->first);
    bool is_all = count == lanes, is_within = count <= lanes;
    for (uint32_t i = 0; i < count; i++) {
        is_all &= shuffle->lanes[i] == i;
        is_within &= shuffle->lanes[i] < lanes;
    }
    return is_within && !is_all;
}

/* A construct of sources and of scalars that were not extracted, not all of them constants. */
static bool is_final_construct(const Module *m, const Inst *inst)
{
    bool varies = false;
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t op = ir_op(m, inst->args[i]);
        if (op == OpCompositeExtract || (op != OpConstant && !is_source(m, inst->args[i])))
            return false;
        varies |= op != OpConstant;
    }
    return varies && inst->count > 1;
}

Id fold_vector(Folder *f)
{
    Module *m = f->m;
    Lanes lanes;
    if (f->inst->op == OpVectorShuffle
            ? is_final_shuffle(m, f->inst)
            : f->inst->op == OpCompositeConstruct && is_final_construct(m, f->inst))
        return 0;
    if (!is_ordinary_vector(m, f->inst->type))
        return 0;
    trace_all(f, &lanes);
    if (lanes.undefined == lanes.count)
        return ir_undef(m, f->inst->type);
    if (lanes.undefined + lanes.constants == lanes.count)
        return constant_lanes(f, &lanes);

    Id base = lanes.vectors[0];
    if (lanes.vector_count == 1 && ir_type_of(m, base) == f->inst->type) {
        uint32_t others = lanes_out_of_place(&lanes, base),
                 lane = lowest_bit_index(others | 1u << 31);
        if (!others)
            return base;
        if (others == 1u << lane && !lanes.at[lane].vector)
            return become(f, OpCompositeInsert, WORDS(lanes.at[lane].scalar, base, lane));
    }

    Id parts[LIMIT_VECTOR_COMPONENTS];
    uint32_t count = list_parts(f, &lanes, false, parts);
    if (!count && !lanes.loose_scalars && lanes.vector_count + (lanes.constants != 0) <= 2)
        return make_shuffle(f, &lanes);
    if (!count)
        count = list_parts(f, &lanes, true, parts);
    return count > 1 ? become(f, OpCompositeConstruct, parts, count) : 0;
}
