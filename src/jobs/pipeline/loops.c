/* A loop that counts through an interface array keeps all of the array alive and in one piece.
 * Short ones are unrolled, as drivers would unroll them too. */
#include "analysis/constants.h"
#include "analysis/constructs.h"
#include "analysis/cost.h"
#include "edit/unroll.h"
#include "jobs/pipeline/boundary.h"

enum {
    MOST_TRIPS = 64,
    MOST_COST = 4096, /* of the unrolled loop */
    MOST_STEPS = 16   /* from an index back to the counters */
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

/* Adds to `wanted` the headers of the loops whose counters make the access's indices. */
static void note_loops_of(Marker *k, const PortAccess *access, BitSet *wanted)
{
    if (k->cfg.function != ir_function_of(k->m, access->id))
        k->cfg = cfg_of(k->m, ir_function_of(k->m, access->id));
    k->headers.count = k->steps = 0;
    for (uint32_t i = access->constant_count; i < access->index_count; i++)
        if (!find_counters(k, access->indices[i]))
            return;
    vec_foreach(const Id, header, &k->headers)
        bitset_add(wanted, *header);
}

static BitSet find_wanted_loops(const Boundary *boundary, Direction direction)
{
    BitSet wanted = {{.arena = boundary->arena}};
    if (!boundary->stages[direction])
        return wanted;
    const PortSet *side = boundary_side(boundary, direction);
    Marker k = {.m = boundary->stages[direction]->m, .arena = boundary->arena};
    vec_foreach(const PortAccess, access, &side->accesses)
        if (access_is_indexed(access) && !cell_is_built_in(&side->cells.data[access->first]))
            note_loops_of(&k, access, &wanted);
    return wanted;
}

static uint32_t choose_short_loop(Unroller *u, BlockIndex loop)
{
    const Cfg *cfg = &u->cfg;
    if (!bitset_has(u->state, cfg->blocks[loop].label) ||
        loop_control(cfg, loop) & ~(uint32_t)LoopControlUnrollMask)
        return TRIP_COUNT_UNKNOWN;
    uint64_t cost = 0;
    for (BlockIndex b = loop; b < cfg->blocks[loop].merge; b++)
        ir_foreach(u->m, cfg->blocks[b].label, id)
            cost += cost_of(u->m, id);
    uint32_t trips = unroller_count_trips(u, loop);
    return trips <= MOST_TRIPS && trips * cost <= MOST_COST ? trips : TRIP_COUNT_UNKNOWN;
}

static Cleanup unroll_wanted(Module *m, BitSet *wanted)
{
    ArenaMark mark = arena_mark(&m->context->scratch);
    Growth growth = {0};
    Unroller unroller = unroller_make(m, &growth, choose_short_loop, wanted);
    bool changed = false, pruned = false;
    ir_foreach_editable(m, function)
        changed |= unroll_loops(&unroller, function, &pruned);
    arena_release(&m->context->scratch, mark);
    return changed || pruned ? CLEANUP_ALL : CLEANUP_NONE;
}

/* Both sides are looked at first, since they may be in one module. */
Cleanups boundary_unroll(const Boundary *boundary)
{
    Cleanups cleanups = {0};
    BitSet wanted[DIRECTION_COUNT];
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++)
        wanted[side] = find_wanted_loops(boundary, side);
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++)
        if (wanted[side].words.size)
            cleanups.of[side] = unroll_wanted(boundary->stages[side]->m, &wanted[side]);
    return cleanups;
}
