#include "edit/lanes.h"

#include "edit/values.h"

enum {
    VISITED = 1 << LIMIT_VECTOR_COMPONENTS
};

typedef struct Reader {
    const Module *m;
    Arena *arena;
    uint32_t *read;
    IdVec again; /* visited values of which more has turned out to be read */
} Reader;

static inline bool is_tracked(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeVector && ir_lane_count(m, type) <= LIMIT_VECTOR_COMPONENTS;
}

static inline void note_read(Reader *r, Id value, uint32_t lanes)
{
    uint32_t old = r->read[value];
    r->read[value] = old | lanes;
    if (UNLIKELY(old & VISITED) && lanes & ~old)
        vec_push(r->arena, &r->again, value);
}

void lanes_split_shuffle(const Module *m, const Inst *shuffle, uint32_t read, uint32_t *masks)
{
    uint32_t first = ir_lanes_of(m, as_shuffle(shuffle)->first);
    masks[0] = masks[1] = 0;
    for (uint32_t i = 0; i < REST_COUNT(shuffle, ShuffleOperands); i++) {
        uint32_t lane = as_shuffle(shuffle)->lanes[i], second = lane >= first;
        if (read >> i & 1 && lane != UINT32_MAX)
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

static void read_moved_lanes(Reader *r, const Inst *inst, uint32_t read)
{
    const Module *m = r->m;
    uint32_t masks[2];
    if (inst->op == OpCompositeInsert) {
        const InsertOperands *insert = as_insert(inst);
        note_read(r, insert->part, read >> insert->indices[0] & 1 ? ALL_LANES : 0);
        note_read(r, insert->composite, read & ~(1u << insert->indices[0]));
    } else if (inst->op == OpVectorShuffle) {
        lanes_split_shuffle(m, inst, read, masks);
        note_read(r, as_shuffle(inst)->first, masks[0]);
        note_read(r, as_shuffle(inst)->second, masks[1]);
    } else {
        for (uint32_t i = 0; i < inst->count; i++) {
            uint32_t lanes = ir_lanes_of(m, inst->args[i]);
            note_read(r, inst->args[i], read & (uint32_t)low_bits(lanes));
            read >>= MIN(lanes, (uint32_t)LIMIT_VECTOR_COMPONENTS);
        }
    }
}

/* A division, for one, misbehaves on a bad lane even if nothing reads the result there. */
static bool any_lane_may_be_undefined(const Module *m, const Inst *inst)
{
    return op_effect(inst->op) != EFFECT_GUARDED && value_works_by_lane(m, inst);
}

static inline void read_whole_operands(Reader *r, const Inst *inst)
{
    if (ir_has_usual_ids(inst))
        for (uint32_t i = 0; i < IR_USUAL_IDS; i++)
            note_read(r, ir_id_or_zero(inst, i), ALL_LANES);
    else
        ir_foreach_id(inst, ref)
            note_read(r, *ref, ALL_LANES);
}

static void read_operands(Reader *r, Id id)
{
    const Module *m = r->m;
    const Inst *inst = ir_inst(m, id);
    uint32_t read = r->read[id] & ALL_LANES;
    if (!read &&
        (ir_effect(m, inst) >= EFFECT_DERIVATIVE || inst->op == OpPhi || ir_is_debug_info(m, inst)))
        return;
    if (inst->op == OpCompositeExtract &&
        is_tracked(m, ir_type_of(m, as_extract(inst)->composite))) {
        note_read(r, as_extract(inst)->composite, 1u << as_extract(inst)->indices[0]);
    } else if (moves_lanes(m, inst)) {
        read_moved_lanes(r, inst, read);
    } else if (read != ALL_LANES && is_tracked(m, inst->type) &&
               any_lane_may_be_undefined(m, inst)) {
        ir_foreach_id(inst, ref)
            note_read(r, *ref, is_tracked(m, ir_type_of(m, *ref)) ? read : ALL_LANES);
    } else {
        read_whole_operands(r, inst);
    }
}

IdVec lanes_find_read(const Module *m, Id function, IndexMap *read, Arena *arena)
{
    Reader r = {m, arena, map_cover(read, m->id_count), {0}};
    IdVec movers = {0};
    /* Blocks follow their dominators, so backwards only phis read what was already visited. */
    ir_foreach_reverse(m, function, block) {
        ir_foreach_reverse(m, block, id) {
            const Inst *inst = ir_inst(m, id);
            bool is_about_lanes = inst->op >= OpVectorShuffle && inst->op <= OpCompositeInsert;
            r.read[id] |= VISITED;
            if (r.read[id] == (VISITED | ALL_LANES) && !is_about_lanes) {
                read_whole_operands(&r, inst);
                continue;
            }
            read_operands(&r, id);
            if (moves_lanes(m, inst))
                vec_push(arena, &movers, id);
        }
    }
    while (r.again.count)
        read_operands(&r, vec_pop(&r.again));
    return movers;
}
