/* Finds the lanes of each vector that something reads, and cuts what only feeds the others: inserts
 * are bypassed, and operands of shuffles and constructs become OpUndef. */
#include "passes/pass.h"
#include "support/bounds.h"
#include "transform/values.h"

enum {
    ALL_LANES = (1 << LIMIT_VECTOR_COMPONENTS) - 1,
    VISITED = 1 << LIMIT_VECTOR_COMPONENTS
};

typedef struct Components {
    Module *m;
    Arena *scratch;
    IndexMap read; /* for each value, a mask of lanes; any other value is all lanes or none */
    IdVec again;   /* visited values of which more has turned out to be read */
    IdVec movers;  /* the inserts, shuffles and constructs */
} Components;

static uint32_t lanes_of(const Module *m, Id value)
{
    return ir_lane_count(m, ir_type_of(m, value));
}

static bool is_tracked(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeVector && ir_lane_count(m, type) <= LIMIT_VECTOR_COMPONENTS;
}

static uint32_t read_lanes(const Components *c, Id value)
{
    return map_get(&c->read, value) & ALL_LANES;
}

static inline void note_read(Components *c, Id value, uint32_t lanes)
{
    uint32_t old = map_get(&c->read, value);
    if (!(lanes & ~old))
        return;
    map_set(&c->read, value, old | lanes);
    if (old & VISITED)
        vec_push(c->scratch, &c->again, value);
}

/* The lanes that a shuffle reads from its first operand, and from its second. */
static void split_shuffle(const Module *m, const Inst *shuffle, uint32_t read, uint32_t *masks)
{
    uint32_t first = lanes_of(m, shuffle->args[0]);
    masks[0] = masks[1] = 0;
    for (uint32_t i = 2; i < shuffle->count; i++) {
        uint32_t lane = shuffle->args[i], second = lane >= first;
        if (read >> (i - 2) & 1 && lane != UINT32_MAX)
            masks[second] |= is_tracked(m, ir_type_of(m, shuffle->args[second]))
                                 ? 1u << (lane - second * first)
                                 : ALL_LANES;
    }
}

static bool moves_lanes(const Module *m, const Inst *inst)
{
    return (inst->op == OpCompositeInsert || inst->op == OpVectorShuffle ||
            inst->op == OpCompositeConstruct) &&
           is_tracked(m, inst->type);
}

static void read_moved_lanes(Components *c, const Inst *inst, uint32_t read)
{
    const Module *m = c->m;
    uint32_t masks[2];
    if (inst->op == OpCompositeInsert) {
        note_read(c, inst->args[0], read >> inst->args[2] & 1 ? ALL_LANES : 0);
        note_read(c, inst->args[1], read & ~(1u << inst->args[2]));
    } else if (inst->op == OpVectorShuffle) {
        split_shuffle(m, inst, read, masks);
        note_read(c, inst->args[0], masks[0]);
        note_read(c, inst->args[1], masks[1]);
    } else {
        for (uint32_t i = 0; i < inst->count; i++) {
            uint32_t lanes = lanes_of(m, inst->args[i]);
            note_read(c, inst->args[i], read & (uint32_t)low_bits(lanes));
            read >>= MIN(lanes, (uint32_t)LIMIT_VECTOR_COMPONENTS);
        }
    }
}

/* A division, for one, misbehaves on a bad lane even if nothing reads the result there. */
static bool any_lane_may_be_undefined(const Module *m, const Inst *inst)
{
    return op_effect(inst->op) != EFFECT_GUARDED && value_works_by_lane(m, inst);
}

static void read_operands(Components *c, Id id)
{
    const Module *m = c->m;
    const Inst *inst = ir_inst(m, id);
    uint32_t read = read_lanes(c, id);
    if (!read &&
        (ir_effect(m, inst) >= EFFECT_DERIVATIVE || inst->op == OpPhi || ir_is_debug_info(m, inst)))
        return;
    if (inst->op == OpCompositeExtract && is_tracked(m, ir_type_of(m, inst->args[0]))) {
        note_read(c, inst->args[0], 1u << inst->args[1]);
    } else if (moves_lanes(m, inst)) {
        read_moved_lanes(c, inst, read);
    } else if (read != ALL_LANES && is_tracked(m, inst->type) &&
               any_lane_may_be_undefined(m, inst)) {
        ir_foreach_id(inst, ref)
            note_read(c, *ref, is_tracked(m, ir_type_of(m, *ref)) ? read : ALL_LANES);
    } else {
        ir_foreach_id(inst, ref)
            note_read(c, *ref, ALL_LANES);
    }
}

static bool cut_operand(Module *m, Id *operand)
{
    if (!ir_function_of(m, *operand))
        return false; /* a constant costs nothing */
    *operand = ir_undef(m, ir_type_of(m, *operand));
    return true;
}

/* Returns whether it changed the instruction. */
static bool cut_unread(Components *c, Id id, bool *replaced)
{
    Module *m = c->m;
    Inst *inst = ir_inst(m, id);
    uint32_t read = read_lanes(c, id) & (uint32_t)low_bits(ir_lane_count(m, inst->type)), masks[2];
    bool changed = false;
    if (!read || !type_allows_arithmetic(m, inst->type))
        return false;
    ir_resolve_args(m, inst);
    if (inst->op == OpCompositeInsert) {
        if (read >> inst->args[2] & 1)
            return read == 1u << inst->args[2] && cut_operand(m, &inst->args[1]);
        value_replace(m, id, inst->args[1]);
        return *replaced = true;
    }
    if (inst->op == OpVectorShuffle) {
        split_shuffle(m, inst, read, masks);
        for (uint32_t i = 0; i < 2; i++)
            changed |=
                !masks[i] && inst->args[0] != inst->args[1] && cut_operand(m, &inst->args[i]);
        return changed;
    }
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t lanes = lanes_of(m, inst->args[i]);
        changed |= !(read & low_bits(lanes)) && cut_operand(m, &inst->args[i]);
        read >>= MIN(lanes, (uint32_t)LIMIT_VECTOR_COMPONENTS);
    }
    return changed;
}

static Changes cut_in_function(void *state, Id function)
{
    Components *c = state;
    Module *m = c->m;
    c->again = c->movers = (IdVec){0};
    /* Blocks follow their dominators, so backwards only phis read what was already visited. */
    ir_foreach_reverse(m, function, block) {
        ir_foreach_reverse(m, block, id) {
            map_set(&c->read, id, map_get(&c->read, id) | VISITED);
            read_operands(c, id);
            if (moves_lanes(m, ir_inst(m, id)))
                vec_push(c->scratch, &c->movers, id);
        }
    }
    while (c->again.count)
        read_operands(c, vec_pop(&c->again));

    bool changed = false, replaced = false;
    while (c->movers.count)
        changed |= cut_unread(c, vec_pop(&c->movers), &replaced);
    if (replaced)
        ir_resolve_function(m, function);
    return changed ? CHANGED_VALUES | CHANGED_USES : 0;
}

Changes pass_dead_components(Pass *pass)
{
    Components c = {.m = pass->m, .scratch = pass->scratch, .read = ir_map(pass->m, pass->scratch)};
    c.read.arena = pass->m->arena;
    return pass_each_function(pass, cut_in_function, &c);
}
