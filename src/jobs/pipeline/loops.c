/* A loop that counts through an interface array keeps all of the array alive and in one piece.
 * Short ones are marked for unrolling, as drivers would unroll them too. */
#include "analysis/constants.h"
#include "analysis/constructs.h"
#include "analysis/trip_count.h"
#include "jobs/pipeline/boundary.h"

enum {
    MOST_TRIPS = 64,
    MOST_INSTRUCTIONS = 4096, /* in the unrolled loop */
    MOST_STEPS = 16           /* from an index back to the counters */
};

typedef struct Marker {
    Module *m;
    Arena *arena;
    Cfg cfg;
    IdVec headers; /* of the loops that the access in hand depends on */
    uint32_t steps;
} Marker;

/* Whether the value is made of constants and loop counters alone. */
static bool find_counters(Marker *k, Id value)
{
    const Module *m = k->m;
    const Inst *inst = ir_inst(m, value);
    if (ir_is_constant(m, value))
        return true;
    if (inst->op == OpPhi) {
        vec_push(k->arena, &k->headers, inst->parent);
        return cfg_is_loop_header(&k->cfg, cfg_index(&k->cfg, inst->parent));
    }
    const Id *operands;
    uint32_t count = constant_operands(m, inst, &operands);
    if (!count || ++k->steps > MOST_STEPS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!find_counters(k, operands[i]))
            return false;
    return true;
}

static bool is_short(const Marker *k, BlockIndex loop)
{
    FloatFreedoms floats = float_freedoms(k->m);
    uint64_t work = 0, size = 0;
    uint64_t trips = trip_count(&floats, &k->cfg, loop, MOST_TRIPS, &work);
    for (BlockIndex b = loop; b < k->cfg.blocks[loop].merge; b++)
        ir_foreach(k->m, k->cfg.blocks[b].label, id)
            size += !ir_is_debug_info(k->m, ir_inst(k->m, id));
    return trips != TRIP_COUNT_UNKNOWN && trips * size <= MOST_INSTRUCTIONS;
}

static bool mark_loops_of(Marker *k, const PortAccess *access)
{
    Module *m = k->m;
    if (k->cfg.function != ir_function_of(m, access->id))
        k->cfg = cfg_of(m, ir_function_of(m, access->id));
    k->headers.count = k->steps = 0;
    for (uint32_t i = access->constant_count; i < access->index_count; i++)
        if (!find_counters(k, access->indices[i]))
            return false;

    bool marked = false;
    vec_foreach(const Id, header, &k->headers) {
        uint32_t *control = &ir_as_loop_merge(m, ir_merge_inst(m, *header))->control;
        if (*control == 0 && is_short(k, cfg_index(&k->cfg, *header))) {
            *control = LoopControlUnrollMask;
            marked = true;
        }
    }
    return marked;
}

Cleanups boundary_unroll(const Boundary *boundary)
{
    Cleanups cleanups = {0};
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++) {
        if (!boundary->stages[direction])
            continue;
        Marker k = {.m = boundary->stages[direction]->m, .arena = boundary->arena};
        vec_foreach(const PortAccess, access, &boundary_side(boundary, direction)->accesses)
            if (access_is_indexed(access) &&
                !cell_is_built_in(&boundary_side(boundary, direction)->cells.data[access->first]) &&
                mark_loops_of(&k, access))
                cleanups.of[direction] = CLEANUP_ALL;
    }
    return cleanups;
}
