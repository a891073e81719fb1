/* Giving the pieces of a plan the fewest locations.
 *
 * Runs that may share a vector form a class. A class gets as many vectors as its components need
 * and no more: the longest runs go in first, and one that then fits nowhere is cut to fill the
 * gaps. A unit keeps its type, so it has its locations to itself. */
#include "jobs/pipeline/plan.h"

typedef struct Footprint {
    uint32_t count; /* of locations in use */
    uint32_t end;   /* one more than the highest */
} Footprint;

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
    return !bitset_has(&p->placed, index);
}

/* Only data that is not interpolated can travel as another type, and only at full precision. */
static bool may_be_bits(const Packer *p, const Piece *piece)
{
    uint32_t flags = piece_flags(p->plan, piece, OUTPUTS);
    if (piece->first[INPUTS] != NO_CELL)
        flags |= piece_flags(p->plan, piece, INPUTS);
    return ir_scalar_width(p->m, output_of(p, piece)->type) == 32 && !(flags & CELL_RELAXED) &&
           (!boundary_is_rasterized(p->plan->boundary) || flags & SLOT_FLAT);
}

/* The waiting runs that can share a vector with `model`, by type or as bits. */
static WordVec gather_class(const Packer *p, const Piece *model, bool as_bits)
{
    WordVec members = {0};
    for (uint32_t i = 0; i < p->plan->pieces.count; i++) {
        const Piece *piece = &p->plan->pieces.data[i];
        if (is_waiting(p, i) && pieces_may_share(p->plan, piece, model) &&
            (as_bits ? may_be_bits(p, piece)
                     : output_of(p, piece)->type == output_of(p, model)->type))
            vec_push(p->arena, &members, i);
    }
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
        Id type = output_of(p, piece)->type;
        bool is_signed = OPERAND_OR_ZERO(p->m, type, IntType, is_signed);
        *(ir_op(p->m, type) == OpTypeFloat ? &floats : is_signed ? &ints : &uints) += piece->count;
    }
    const uint32_t lanes = LOCATION_COMPONENTS;
    return locations_for(floats + ints + uints, lanes) <
           locations_for(floats, lanes) + locations_for(ints, lanes) + locations_for(uints, lanes);
}

/* The vectors of one class: the plan's holders from `first` on. */
typedef struct Bins {
    uint32_t first, capacity;
} Bins;

static void put(Packer *p, uint32_t index, Holder *holder)
{
    const Piece *pieces = p->plan->pieces.data;
    holder_append(p->plan, holder, index);
    holder->is_bits |=
        output_of(p, &pieces[index])->type != output_of(p, &pieces[*holder->pieces])->type;
    bitset_add(&p->placed, index);
}

static Holder *find_room(const Packer *p, Bins bins, uint32_t lanes)
{
    for (uint32_t i = bins.first; i < p->plan->holders.count; i++)
        if (p->plan->holders.data[i].lanes + lanes <= bins.capacity)
            return &p->plan->holders.data[i];
    return NULL;
}

static void spread_over_gaps(Packer *p, Bins bins, uint32_t index)
{
    Holder *holder;
    while ((holder = find_room(p, bins, p->plan->pieces.data[index].count)) == NULL) {
        holder = find_room(p, bins, 1);
        assert(holder);
        uint32_t rest = plan_cut_piece(p->plan, index, bins.capacity - holder->lanes);
        put(p, index, holder);
        index = rest;
    }
    put(p, index, holder);
}

static void pack_class(Packer *p, const Piece *model)
{
    Plan *plan = p->plan;
    Bins bins = {plan->holders.count, lanes_per_location(p, model)};
    WordVec members = {0};
    if (may_be_bits(p, model))
        members = gather_class(p, model, true);
    if (!mixing_saves(p, &members))
        members = gather_class(p, model, false);

    uint32_t total = 0;
    vec_foreach(const uint32_t, index, &members)
        total += plan->pieces.data[*index].count;
    for (uint32_t i = 0; i < locations_for(total, bins.capacity); i++)
        holder_add(plan, allocate(p, 1), 0);
    for (uint32_t lanes = bins.capacity; lanes; lanes--) {
        vec_foreach(const uint32_t, index, &members) {
            bool is_due = plan->pieces.data[*index].count == lanes;
            Holder *holder = is_due ? find_room(p, bins, lanes) : NULL;
            if (holder)
                put(p, *index, holder);
        }
    }
    vec_foreach(const uint32_t, index, &members)
        if (is_waiting(p, *index))
            spread_over_gaps(p, bins, *index);
}

static Footprint pack(Plan *plan)
{
    Packer p = start(plan, true);
    memset(&plan->holders, 0, sizeof plan->holders);
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        const Piece *piece = &plan->pieces.data[i];
        if (!piece_is_free(piece)) {
            holder_add_in_place(plan, i);
            bitset_add(&p.placed, i);
        } else if (piece->is_unit) {
            uint32_t count = interface_location_count(p.m, unit_type(&p, piece));
            put(&p, i, holder_add(plan, allocate(&p, count), 0));
        }
    }
    /* A run that only the outputs have agrees with more than one class, so it does not lead. */
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++)
        for (uint32_t i = 0; i < plan->pieces.count; i++)
            if (is_waiting(&p, i) && plan->pieces.data[i].first[side] != NO_CELL)
                pack_class(&p, &plan->pieces.data[i]);
    return p.footprint;
}

static bool is_smaller(Footprint a, Footprint b)
{
    return a.end <= b.end && (a.count < b.count || (a.count == b.count && a.end < b.end));
}

static bool is_open_ended(const Plan *plan)
{
    return MIN(ports_open_end(plan->sides[INPUTS]), ports_open_end(plan->sides[OUTPUTS])) !=
           UINT32_MAX;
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

static bool has_free_components(const Plan *plan)
{
    vec_foreach(const Piece, piece, &plan->pieces)
        if (piece_is_free(piece) && plan->holders.data[piece->holder].component)
            return true;
    return false;
}

bool boundary_packs_in_its_room(const Boundary *boundary)
{
    Plan *plan = boundary_plan(boundary, false);
    uint32_t end = start(plan, false).footprint.end;
    return !is_open_ended(plan) && pack(plan).end <= end;
}

/* Arrays are taken apart, and anything is moved, only for a gain. To be rid of the input's own
 * Component decorations is one, and so is to interpolate less. */
Cleanups boundary_pack(const Boundary *boundary)
{
    const Plan *in_place = boundary_plan_in_place(boundary), *best = in_place;
    Plan moved = *in_place, *attempts[2] = {0};
    Footprint least = start(&moved, false).footprint;
    if (has_free_components(in_place))
        least.count = UINT32_MAX;

    if (least.end && !is_open_ended(in_place)) {
        moved.pieces.capacity = moved.pieces.count;
        moved.pieces.data =
            arena_copy(boundary->arena, moved.pieces.data, moved.pieces.count * sizeof(Piece));
        attempts[0] = &moved;
        attempts[1] = plan_has_free_units(in_place) ? boundary_plan(boundary, false) : NULL;
    }
    for (size_t i = 0; i < COUNT_OF(attempts) && attempts[i]; i++) {
        bool flattens = plan_flatten(attempts[i], boundary_find_steady(boundary));
        Footprint footprint = pack(attempts[i]);
        bool is_no_larger = footprint.end <= least.end && footprint.count <= least.count;
        if (is_smaller(footprint, least) || (flattens && is_no_larger && best == in_place)) {
            best = attempts[i];
            least = footprint;
        }
    }
    return boundary_rewrite(best, best != in_place || !is_symmetric(best));
}
