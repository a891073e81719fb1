/* Deciding which cells cross a boundary, and grouping them into pieces. */
#include "jobs/pipeline/plan.h"

#include "analysis/layout.h"
#include "edit/values.h"

enum {
    ALPHA_COMPONENT = 3
};

static void set_flag(Plan *plan, bool *flag)
{
    plan->is_unsettled |= !*flag;
    *flag = true;
}

/* Units */

/* Such a struct places its own members, so it cannot be moved into another variable. */
static bool holds_decorated_struct(const Module *m, Id type)
{
    type = innermost_element(m, type);
    if (ir_op(m, type) != OpTypeStruct)
        return false;
    for (uint32_t i = 0; i < ir_element_count(m, type); i++)
        if (holds_decorated_struct(m, ir_arg(m, type, i)))
            return true;
    return ir_has_decorations(m, type);
}

/* Units nest, and the outermost counts. */
static void add_unit(Plan *plan, Direction direction, Unit unit)
{
    assert(plan->boundary->stages[direction]);
    const PortSet *side = plan->sides[direction];
    const Port *port = &side->ports.data[side->cells.data[unit.first].port];
    bool is_fixed = port->is_opaque || port->is_captured ||
                    holds_decorated_struct(plan->boundary->stages[direction]->m, unit.type);
    if (is_fixed)
        unit = (Unit){port->type, port->first, port->count, 0};
    Fate *fates = plan->fates[direction] + unit.first;
    if (fates->unit.type && fates->unit.depth <= unit.depth)
        return;
    for (uint32_t i = 0; i < unit.count; i++) {
        fates[i].unit = unit;
        fates[i].is_pinned |= is_fixed;
    }
    plan->is_unsettled = true;
}

/* The outermost part that starts at a cell and has that type. */
static Unit find_part(const Plan *plan, Direction direction, uint32_t first, const Module *m,
                      Id type)
{
    Stage *stage = plan->boundary->stages[direction];
    const PortSet *side = plan->sides[direction];
    const Port *port = &side->ports.data[side->cells.data[first].port];
    Unit unit = {port->type, first, 0, 0};
    for (uint32_t scalar = first - port->first; !port->is_opaque; unit.depth++) {
        if (!scalar && part_types_agree(m, type, stage->m, unit.type)) {
            unit.count = part_size(stage, unit.type);
            return unit;
        }
        if (ir_is_scalar_type(stage->m, unit.type))
            break;
        part_descend(stage, &unit.type, &scalar);
    }
    return (Unit){0};
}

/* The part of the other side that has the same cells and type, if there is one. */
static Unit find_mirror(const Plan *plan, Direction direction, Unit unit)
{
    const Cell *cells = plan->sides[direction]->cells.data + unit.first;
    for (uint32_t i = 0; i < unit.count; i++)
        if (cells[i].partner == NO_CELL || cells[i].partner != cells->partner + i)
            return (Unit){0};
    return find_part(plan, opposite_direction(direction), cells->partner,
                     plan->boundary->stages[direction]->m, unit.type);
}

static bool partner_is_kept(const Plan *plan, Direction direction, uint32_t cell)
{
    uint32_t partner = plan->sides[direction]->cells.data[cell].partner;
    return partner != NO_CELL && plan->fates[opposite_direction(direction)][partner].is_kept;
}

static uint32_t count_kept_partners(const Plan *plan, Direction direction, Unit unit)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < unit.count; i++)
        count += partner_is_kept(plan, direction, unit.first + i);
    return count;
}

static void seed_units(Plan *plan, Direction direction)
{
    Stage *stage = plan->boundary->stages[direction];
    const PortSet *side = plan->sides[direction];
    vec_foreach(const Port, port, &side->ports)
        if (port->is_opaque || port->is_captured)
            add_unit(plan, direction, (Unit){.first = port->first});

    for (uint32_t i = 0; i < side->cells.count; i++) {
        const Cell *cell = &side->cells.data[i];
        if (cell->lane || side->ports.data[cell->port].is_opaque ||
            (!cell_is_built_in(cell) && type_allows_arithmetic(stage->m, cell->type)))
            continue;
        Unit unit = find_part(plan, direction, i, stage->m, cell->whole);
        if (unit.type)
            add_unit(plan, direction, unit);
    }
    vec_foreach(const PortAccess, access, &side->accesses) {
        bool is_indivisible = ir_op(stage->m, access->type) == OpTypeMatrix &&
                              !type_allows_arithmetic(stage->m, access->type);
        if (access_is_indexed(access) || is_indivisible)
            add_unit(plan, direction,
                     (Unit){access->type, access->first, part_size(stage, access->type),
                            access->constant_count});
    }
}

/* What is needed in its own right */

static bool is_plain_data(const Boundary *boundary, uint32_t built_in)
{
    if (!boundary->stages[INPUTS] || boundary_is_rasterized(boundary))
        return built_in == BuiltInPrimitiveId;
    return built_in <= BuiltInCullDistance || built_in == BuiltInLayer ||
           built_in == BuiltInViewportIndex;
}

/* Of the inputs that do something without being read, these are the ones that are not opaque. */
static bool shades_samples(const Cell *cell)
{
    return cell->flags & SLOT_SAMPLE ||
           (cell_is_built_in(cell) &&
            decoration_effects(DecorationBuiltIn, &cell->built_in, 1) & DECORATION_KEEPS_ALIVE);
}

static bool is_pinned_attribute(const Boundary *boundary, const Cell *cell)
{
    return boundary->pins_attributes &&
           pipeline_supplies_attribute(boundary->options, (cell - cell->lane)->location);
}

static void seed_inputs(Plan *plan)
{
    const PortSet *side = plan->sides[INPUTS];
    const Boundary *boundary = plan->boundary;
    uint32_t sample_keeper = NO_CELL;
    bool had_samples = false, has_samples = false;
    for (uint32_t i = 0; i < side->cells.count; i++) {
        const Cell *cell = &side->cells.data[i];
        bool is_kept = cell->is_read || (cell_is_built_in(cell) && cell->member == IR_NO_MEMBER) ||
                       is_pinned_attribute(boundary, cell);
        plan->fates[INPUTS][i].is_kept = is_kept;
        if (shades_samples(cell)) {
            had_samples = true;
            has_samples |= is_kept;
            if (sample_keeper == NO_CELL && cell->partner != NO_CELL)
                sample_keeper = i;
        }
    }
    if (!had_samples || has_samples || !boundary_is_rasterized(boundary))
        return;
    if (sample_keeper != NO_CELL)
        plan->fates[INPUTS][sample_keeper].is_kept = true;
    else
        plan->needs_sample_id = true;
}

static void seed_color(const Plan *plan, const Cell *cell, Fate *fate)
{
    const spk_pipeline_options *options = plan->boundary->options;
    if (!(options->flags & SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS) ||
        (cell->location < 32 && options->color_attachments >> cell->location & 1)) {
        fate->is_kept = true;
    } else if (!cell->location && !cell->index &&
               !(options->flags & SPK_PIPELINE_NO_ALPHA_TO_COVERAGE) &&
               ir_op(plan->boundary->stages[OUTPUTS]->m, cell->type) == OpTypeFloat) {
        fate->is_kept = cell->component == ALPHA_COMPONENT;
        fate->is_blank = !fate->is_kept && !cell->is_read;
    }
}

static void seed_outputs(Plan *plan)
{
    const Boundary *boundary = plan->boundary;
    const Stage *stage = boundary->stages[OUTPUTS];
    const PortSet *side = plan->sides[OUTPUTS];
    uint32_t open_from = ports_open_end(plan->sides[INPUTS]);
    for (uint32_t i = 0; i < side->cells.count; i++) {
        const Cell *cell = &side->cells.data[i];
        const Port *port = &side->ports.data[cell->port];
        Fate *fate = &plan->fates[OUTPUTS][i];
        if (cell_is_built_in(cell))
            fate->is_kept = !is_plain_data(boundary, cell->built_in);
        else if (stage->model == ExecutionModelFragment)
            seed_color(plan, cell, fate);
        else if (cell->location >= open_from)
            fate->is_kept = fate->is_pinned = true;

        bool must_stay_output =
            outputs_are_shared(stage) || holds_decorated_struct(stage->m, fate->unit.type);
        fate->is_kept |=
            port->is_opaque || port->is_captured || (cell->is_read && must_stay_output);
        fate->is_blank &= !fate->unit.type;
    }
}

/* What that needs in turn */

/* A unit, and a vector with a pinned lane, stay or go as one. Returns where the next one starts. */
static uint32_t settle_whole(Plan *plan, Direction direction, uint32_t first)
{
    const Cell *cells = plan->sides[direction]->cells.data;
    Fate *fates = plan->fates[direction];
    Unit unit = fates[first].unit;
    const Module *m = plan->boundary->stages[direction]->m;
    uint32_t end = first + 1;
    if (unit.type)
        end = first + unit.count;
    else if (ir_op(m, cells[first].whole) == OpTypeVector)
        end = first + ir_lane_count(m, cells[first].whole) - cells[first].lane;

    bool is_kept = false, is_pinned = false;
    for (uint32_t i = first; i < end; i++) {
        is_kept |= fates[i].is_kept;
        is_pinned |= fates[i].is_pinned;
    }
    if (!is_kept)
        return end;
    if (!unit.type && !is_pinned) {
        /* Both sides declare the same vector, even if only the earlier one reads some lanes. */
        for (uint32_t i = first; direction == INPUTS && i < end; i++)
            if (partner_is_kept(plan, INPUTS, i))
                set_flag(plan, &fates[i].is_kept);
        return end;
    }

    bool needs_partners = direction == INPUTS && plan->boundary->stages[OUTPUTS] && !unit.type;
    if (unit.type && !cell_is_built_in(&cells[first]) &&
        count_kept_partners(plan, direction, unit)) {
        Unit mirror = find_mirror(plan, direction, unit);
        if (mirror.type)
            add_unit(plan, opposite_direction(direction), mirror);
        is_pinned |= !mirror.type;
    }
    for (uint32_t i = first; i < end; i++) {
        if (!needs_partners || cells[i].partner != NO_CELL)
            set_flag(plan, &fates[i].is_kept);
        if (is_pinned)
            set_flag(plan, &fates[i].is_pinned);
    }
    return end;
}

static void settle_partners(Plan *plan, const Port *port)
{
    const Cell *cells = plan->sides[INPUTS]->cells.data;
    Fate *fates = plan->fates[INPUTS];
    bool port_is_kept = false;
    for (uint32_t i = port->first; i < port->first + port->count; i++)
        port_is_kept |= fates[i].is_kept;
    for (uint32_t i = port->first; port_is_kept && i < port->first + port->count; i++) {
        /* Blocks of built-ins have to keep the same members. */
        if (cell_is_built_in(&cells[i]) && partner_is_kept(plan, INPUTS, i))
            set_flag(plan, &fates[i].is_kept);
        if (!fates[i].is_kept)
            continue;
        if (cells[i].partner == NO_CELL) {
            set_flag(plan, &fates[i].is_pinned);
            continue;
        }
        Fate *output = &plan->fates[OUTPUTS][cells[i].partner];
        set_flag(plan, &output->is_kept);
        if (output->is_pinned || fates[i].is_pinned) {
            set_flag(plan, &output->is_pinned);
            set_flag(plan, &fates[i].is_pinned);
        }
    }
}

static void settle(Plan *plan)
{
    do {
        plan->is_unsettled = false;
        vec_foreach(const Port, port, &plan->sides[INPUTS]->ports)
            settle_partners(plan, port);
        for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++)
            for (uint32_t i = 0; i < plan->sides[direction]->cells.count;)
                i = settle_whole(plan, direction, i);
    } while (plan->is_unsettled);
}

static bool is_all_in_use(const Plan *plan, Direction direction, Unit part)
{
    const Fate *fates = plan->fates[direction] + part.first;
    for (uint32_t i = 0; i < part.count; i++)
        if (!fates[i].is_kept || fates[i].is_blank || fates[i].is_pinned != fates->is_pinned)
            return false;
    return !holds_decorated_struct(plan->boundary->stages[direction]->m, part.type);
}

static void keep_whole_arrays(Plan *plan, Direction direction, Unit part)
{
    Stage *stage = plan->boundary->stages[direction];
    const Module *m = stage->m;
    Unit unit = plan->fates[direction][part.first].unit;
    if ((unit.type && unit.depth <= part.depth) || interface_location_count(m, part.type) == 1)
        return;
    if (ir_op(m, part.type) != OpTypeStruct && is_all_in_use(plan, direction, part)) {
        Unit mirror = find_mirror(plan, direction, part);
        bool is_alone = !count_kept_partners(plan, direction, part);
        if (is_alone ||
            (mirror.type && is_all_in_use(plan, opposite_direction(direction), mirror))) {
            add_unit(plan, direction, part);
            if (!is_alone)
                add_unit(plan, opposite_direction(direction), mirror);
            return;
        }
    }
    Unit element = {.first = part.first, .depth = part.depth + 1};
    for (uint32_t i = 0; i < ir_element_count(m, part.type); i++, element.first += element.count) {
        element.type = ir_element_type(m, part.type, i);
        element.count = part_size(stage, element.type);
        keep_whole_arrays(plan, direction, element);
    }
}

/* Pieces */

static bool is_paired(const Plan *plan, Direction direction, uint32_t cell)
{
    const Fate *fate = &plan->fates[direction][cell];
    return fate->is_kept && !fate->is_pinned && partner_is_kept(plan, direction, cell);
}

static bool continues_run(const Plan *plan, Direction direction, uint32_t next)
{
    if (next == plan->sides[direction]->cells.count)
        return false;
    const Cell *cell = &plan->sides[direction]->cells.data[next];
    const Fate *fate = &plan->fates[direction][next];
    if (!cell->lane || fate->has_piece || fate->is_kept != fate[-1].is_kept ||
        is_paired(plan, direction, next) != is_paired(plan, direction, next - 1))
        return false;
    if (!fate->is_kept)
        return cell->is_read;
    if (fate->is_pinned)
        return true;
    return cell->location == cell[-1].location &&
           (!is_paired(plan, direction, next) ||
            (cell->partner == cell[-1].partner + 1 &&
             plan->sides[opposite_direction(direction)]->cells.data[cell->partner].lane));
}

static void add_piece(Plan *plan, Direction direction, uint32_t first)
{
    const Fate *fate = &plan->fates[direction][first];
    first = fate->unit.type ? fate->unit.first : first;
    const Cell *cell = &plan->sides[direction]->cells.data[first];
    Piece piece = {.first = {NO_CELL, NO_CELL},
                   .count = MAX(fate->unit.count, 1),
                   .is_unit = fate->unit.type != 0,
                   .is_pinned = fate->is_pinned,
                   .is_private = !fate->is_kept};
    while (!piece.is_unit && continues_run(plan, direction, first + piece.count))
        piece.count++;
    piece.first[direction] = first;
    if (is_paired(plan, direction, first))
        piece.first[opposite_direction(direction)] = cell->partner;
    for (Direction side = INPUTS; side < DIRECTION_COUNT; side++)
        for (uint32_t i = 0; piece.first[side] != NO_CELL && i < piece.count; i++)
            plan->fates[side][piece.first[side] + i].has_piece = true;
    vec_push(plan->boundary->arena, &plan->pieces, piece);
}

static void add_pieces(Plan *plan, Direction direction)
{
    for (uint32_t i = 0; i < plan->sides[direction]->cells.count; i++) {
        const Fate *fate = &plan->fates[direction][i];
        if (!fate->has_piece && (fate->is_kept || plan->sides[direction]->cells.data[i].is_read))
            add_piece(plan, direction, i);
    }
}

uint32_t plan_cut_piece(Plan *plan, uint32_t index, uint32_t count)
{
    Piece rest = plan->pieces.data[index];
    plan->pieces.data[index].count = count;
    rest.count -= count;
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++)
        rest.first[direction] += rest.first[direction] == NO_CELL ? 0 : count;
    vec_push(plan->boundary->arena, &plan->pieces, rest);
    return plan->pieces.count - 1;
}

static void start_side(Plan *plan, Direction direction)
{
    const Boundary *boundary = plan->boundary;
    PortSet *side = boundary->stages[direction] ? boundary_side(boundary, direction)
                                                : arena_zeroed(boundary->arena, PortSet, 1);
    bool stays_put = !boundary->stages[opposite_direction(direction)] ||
                     boundary->options->flags & SPK_PIPELINE_KEEP_LOCATIONS;
    plan->sides[direction] = side;
    plan->fates[direction] = arena_zeroed(boundary->arena, Fate, side->cells.count);
    for (uint32_t i = 0; i < side->cells.count; i++)
        plan->fates[direction][i].is_pinned = stays_put || cell_is_built_in(&side->cells.data[i]);
    if (boundary->stages[direction])
        seed_units(plan, direction);
}

Plan *boundary_plan(const Boundary *boundary, bool keep_arrays)
{
    Plan *plan = arena_zeroed(boundary->arena, Plan, 1);
    plan->boundary = boundary;
    start_side(plan, INPUTS);
    start_side(plan, OUTPUTS);
    seed_inputs(plan);
    seed_outputs(plan);
    settle(plan);
    for (Direction direction = INPUTS; keep_arrays && direction < DIRECTION_COUNT; direction++)
        vec_foreach(const Port, port, &plan->sides[direction]->ports)
            keep_whole_arrays(plan, direction, (Unit){port->type, port->first, port->count, 0});
    add_pieces(plan, OUTPUTS);
    add_pieces(plan, INPUTS);
    holders_close_gaps(plan);
    return plan;
}

const Plan *boundary_plan_in_place(const Boundary *boundary)
{
    if (!boundary->stages[INPUTS] || !boundary->stages[OUTPUTS])
        return boundary_plan(boundary, true);
    PortSet *inputs = boundary_side(boundary, INPUTS), *outputs = boundary_side(boundary, OUTPUTS);
    if (!inputs->plan || inputs->plan != outputs->plan)
        inputs->plan = outputs->plan = boundary_plan(boundary, true);
    return inputs->plan;
}

Cleanups boundary_prune(const Boundary *boundary)
{
    return boundary_rewrite(boundary_plan_in_place(boundary), false);
}
