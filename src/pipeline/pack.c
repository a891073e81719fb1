/* Giving the pieces of a plan the fewest locations.
 *
 * Pieces that may share a location form a class. A class gets as many locations as its components
 * need and no more: the longest pieces go in first, and one that then fits nowhere is cut to fill
 * the gaps. An array takes whole locations, since some drivers let it write all their components.
 */
#include "pipeline/plan.h"

typedef struct Footprint {
    uint32_t count; /* of locations in use */
    uint32_t end;   /* one more than the highest */
} Footprint;

typedef struct Bin {
    uint32_t location, used; /* in lanes */
    Id type;                 /* of its first piece */
    bool is_mixed;
} Bin;

typedef struct Packer {
    Plan *plan;
    const Module *m; /* of the outputs */
    Arena *arena;
    BitSet taken;
    uint32_t first_free;
    Footprint footprint;
    BitSet placed; /* pieces */
} Packer;

static void take(Packer *p, uint32_t location)
{
    /* Packing never reaches those that are higher, so they need no bit. */
    bool is_far = location > INTERFACE_MOST_LOCATIONS * LOCATION_COMPONENTS;
    p->footprint.count += is_far || bitset_add(&p->taken, location);
    p->footprint.end = MAX(p->footprint.end, location + 1);
}

static uint32_t allocate(Packer *p, uint32_t count)
{
    while (bitset_has(&p->taken, p->first_free))
        p->first_free++;
    uint32_t start = p->first_free;
    for (uint32_t end = start; end < start + count; end++)
        if (bitset_has(&p->taken, end))
            start = end + 1;
    for (uint32_t i = 0; i < count; i++)
        take(p, start + i);
    return start;
}

static Packer start(Plan *plan, bool only_pinned)
{
    Arena *arena = plan->boundary->arena;
    Packer p = {plan, plan->boundary->stages[OUTPUTS]->m, arena, .taken = bitset_make(arena, 0),
                .placed = bitset_make(arena, 0)};
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++) {
        for (uint32_t i = 0; i < plan->sides[direction]->cells.count; i++) {
            const Cell *cell = &plan->sides[direction]->cells.data[i];
            const Fate *fate = &plan->fates[direction][i];
            if (fate->is_kept && !cell_is_built_in(cell) && (fate->is_pinned || !only_pinned))
                take(&p, cell->location);
        }
    }
    return p;
}

static const Cell *output_of(const Packer *p, const Piece *piece)
{
    return piece_cell(p->plan, piece, OUTPUTS);
}

static Id unit_type(const Packer *p, const Piece *piece)
{
    return p->plan->fates[OUTPUTS][piece->first[OUTPUTS]].unit.type;
}

static bool is_waiting(const Packer *p, uint32_t index)
{
    const Piece *piece = &p->plan->pieces.data[index];
    return !piece->is_pinned && !piece->is_private && !bitset_has(&p->placed, index);
}

static bool needs_own_locations(const Packer *p, const Piece *piece)
{
    return piece->is_unit && (unit_type(p, piece) != output_of(p, piece)->whole ||
                              interface_location_count(p->m, unit_type(p, piece)) > 1);
}

static uint32_t class_flags(const Packer *p, const Piece *piece)
{
    return piece_interpolation(p->plan, piece) | (output_of(p, piece)->flags & CELL_RATE);
}

/* Only data that is not interpolated can travel as another type. */
static bool may_be_bits(const Packer *p, const Piece *piece)
{
    return !piece->is_unit && ir_scalar_width(p->m, output_of(p, piece)->type) == 32 &&
           (!boundary_is_rasterized(p->plan->boundary) || class_flags(p, piece) & SLOT_FLAT);
}

/* The waiting pieces that can share a location with `leader`, by type or as bits. */
static WordVec gather_class(const Packer *p, uint32_t leader, bool as_bits)
{
    const Piece *pieces = p->plan->pieces.data, *model = &pieces[leader];
    WordVec members = {0};
    for (uint32_t i = leader; i < p->plan->pieces.count; i++)
        if (is_waiting(p, i) && class_flags(p, &pieces[i]) == class_flags(p, model) &&
            (as_bits ? may_be_bits(p, &pieces[i])
                     : output_of(p, &pieces[i])->type == output_of(p, model)->type))
            vec_push(p->arena, &members, i);
    return members;
}

static uint32_t lanes_per_location(const Packer *p, const Piece *piece)
{
    return LOCATION_COMPONENTS / (ir_scalar_width(p->m, output_of(p, piece)->type) > 32 ? 2 : 1);
}

static uint32_t locations_for(uint32_t lanes, uint32_t capacity)
{
    return (lanes + capacity - 1) / capacity;
}

static bool mixing_saves(const Packer *p, const WordVec *members)
{
    uint32_t floats = 0, ints = 0, uints = 0;
    vec_foreach(const uint32_t, index, members) {
        const Piece *piece = &p->plan->pieces.data[*index];
        const Inst *type = ir_inst(p->m, output_of(p, piece)->type);
        *(type->op == OpTypeFloat ? &floats : type->args[1] ? &ints : &uints) += piece->count;
    }
    const uint32_t lanes = LOCATION_COMPONENTS;
    return locations_for(floats + ints + uints, lanes) <
           locations_for(floats, lanes) + locations_for(ints, lanes) + locations_for(uints, lanes);
}

typedef struct Bins {
    VEC(Bin) all;
    uint32_t capacity;
    WordVec contents; /* a piece, then its bin */
} Bins;

static void put(Packer *p, Bins *bins, uint32_t index, Bin *bin)
{
    Piece *piece = &p->plan->pieces.data[index];
    Id type = output_of(p, piece)->type;
    if (!bin->used)
        *bin = (Bin){.location = allocate(p, 1), .type = type};
    bin->is_mixed |= bin->type != type;
    piece->location = bin->location;
    piece->component = bin->used * (LOCATION_COMPONENTS / bins->capacity);
    bin->used += piece->count;
    bitset_add(&p->placed, index);
    words_append(p->arena, &bins->contents, WORDS(index, (uint32_t)(bin - bins->all.data)));
}

static Bin *find_room(const Bins *bins, uint32_t lanes)
{
    vec_foreach(Bin, bin, &bins->all)
        if (bin->used + lanes <= bins->capacity)
            return bin;
    return NULL;
}

/* Leaves a piece with its first `count` lanes, and returns one with the rest. */
static uint32_t cut(Packer *p, uint32_t index, uint32_t count)
{
    Piece rest = p->plan->pieces.data[index];
    p->plan->pieces.data[index].count = count;
    rest.count -= count;
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++)
        rest.first[direction] += rest.first[direction] == NO_CELL ? 0 : count;
    vec_push(p->arena, &p->plan->pieces, rest);
    return p->plan->pieces.count - 1;
}

static void spread_over_gaps(Packer *p, Bins *bins, uint32_t index)
{
    Bin *bin;
    while ((bin = find_room(bins, p->plan->pieces.data[index].count)) == NULL) {
        bin = p->plan->pieces.data[index].is_unit ? NULL : find_room(bins, 1);
        if (!bin) {
            vec_push(p->arena, &bins->all, (Bin){0});
            continue;
        }
        uint32_t rest = cut(p, index, bins->capacity - bin->used);
        put(p, bins, index, bin);
        index = rest;
    }
    put(p, bins, index, bin);
}

static void pack_class(Packer *p, const WordVec *members)
{
    Plan *plan = p->plan;
    Bins bins = {.capacity = lanes_per_location(p, &plan->pieces.data[*members->data])};
    uint32_t total = 0;
    vec_foreach(const uint32_t, index, members)
        total += plan->pieces.data[*index].count;
    while (bins.all.count < locations_for(total, bins.capacity))
        vec_push(p->arena, &bins.all, (Bin){0});

    for (uint32_t lanes = bins.capacity; lanes; lanes--) {
        vec_foreach(const uint32_t, index, members) {
            Bin *bin = plan->pieces.data[*index].count == lanes ? find_room(&bins, lanes) : NULL;
            if (bin)
                put(p, &bins, *index, bin);
        }
    }
    vec_foreach(const uint32_t, index, members)
        if (is_waiting(p, *index))
            spread_over_gaps(p, &bins, *index);
    for (uint32_t i = 0; i < bins.contents.count; i += 2)
        plan->pieces.data[bins.contents.data[i]].is_bits =
            bins.all.data[bins.contents.data[i + 1]].is_mixed;
}

static Footprint pack(Plan *plan)
{
    Packer p = start(plan, true);
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        Piece *piece = &plan->pieces.data[i];
        if (is_waiting(&p, i) && needs_own_locations(&p, piece)) {
            piece->location = allocate(&p, interface_location_count(p.m, unit_type(&p, piece)));
            piece->component = 0;
            bitset_add(&p.placed, i);
        }
    }
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        if (!is_waiting(&p, i))
            continue;
        WordVec members = {0};
        if (may_be_bits(&p, &plan->pieces.data[i]))
            members = gather_class(&p, i, true);
        if (!mixing_saves(&p, &members))
            members = gather_class(&p, i, false);
        pack_class(&p, &members);
    }
    return p.footprint;
}

static bool is_smaller(Footprint a, Footprint b)
{
    return a.end <= b.end && (a.count < b.count || (a.count == b.count && a.end < b.end));
}

static bool is_open_ended(const Plan *plan)
{
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++)
        vec_foreach(const Port, port, &plan->sides[direction]->ports)
            if (port->is_open_ended)
                return true;
    return false;
}

/* Whether both sides declare the same variables, which no driver can find fault with. */
static bool is_symmetric(const Plan *plan)
{
    const Boundary *boundary = plan->boundary;
    const PortSet *inputs = plan->sides[INPUTS], *outputs = plan->sides[OUTPUTS];
    vec_foreach(const Cell, cell, &inputs->cells) {
        if (cell_is_built_in(cell) || cell->partner == NO_CELL)
            continue;
        const Cell *output = &outputs->cells.data[cell->partner];
        if ((cell->flags ^ output->flags) & SLOT_INTERPOLATION & ~(uint32_t)SLOT_PER_VERTEX ||
            !part_types_agree(boundary->stages[INPUTS]->m, inputs->ports.data[cell->port].type,
                              boundary->stages[OUTPUTS]->m, outputs->ports.data[output->port].type))
            return false;
    }
    return true;
}

static bool has_movable_arrays(const Packer *p)
{
    vec_foreach(const Piece, piece, &p->plan->pieces)
        if (!piece->is_pinned && !piece->is_private && needs_own_locations(p, piece))
            return true;
    return false;
}

/* Arrays are taken apart, and anything is moved, only for a gain. */
Cleanups boundary_pack(const Boundary *boundary)
{
    const Plan *in_place = boundary_plan_in_place(boundary), *best = in_place;
    Plan moved = *in_place, *attempts[2] = {0};
    Packer present = start(&moved, false);
    Footprint least = present.footprint;

    if (least.end && !is_open_ended(in_place)) {
        moved.pieces.capacity = moved.pieces.count;
        moved.pieces.data =
            arena_copy(boundary->arena, moved.pieces.data, moved.pieces.count * sizeof(Piece));
        attempts[0] = &moved;
        attempts[1] = has_movable_arrays(&present) ? boundary_plan(boundary, false) : NULL;
    }
    for (size_t i = 0; i < COUNT_OF(attempts) && attempts[i]; i++) {
        Footprint footprint = pack(attempts[i]);
        if (is_smaller(footprint, least)) {
            best = attempts[i];
            least = footprint;
        }
    }
    return boundary_rewrite(best, best != in_place || !is_symmetric(best));
}
