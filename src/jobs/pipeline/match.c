/* Vulkan's rules for matching interfaces, which go component by component. */
#include "analysis/type_names.h"
#include "jobs/pipeline/boundary.h"

typedef struct CellTable {
    const PortSet *side;
    HashTable slots;
} CellTable;

static bool same_place(const Cell *a, const Cell *b)
{
    if (cell_is_built_in(a) || cell_is_built_in(b))
        return a->built_in == b->built_in && a->lane == b->lane;
    return a->location == b->location && a->component == b->component &&
           !((a->flags ^ b->flags) & SLOT_PATCH);
}

static uint32_t hash_place(const Cell *cell)
{
    return cell_is_built_in(cell) ? hash_words(1, WORDS(cell->built_in, cell->lane))
                                  : hash_words(0, WORDS(cell->location, cell->component));
}

static HashSlot *find_slot(const CellTable *table, const Cell *place)
{
    HashSlot *slot = hash_first(&table->slots, hash_place(place));
    while (slot->value && !same_place(&table->side->cells.data[slot->value - 1], place))
        slot = hash_next(&table->slots, slot, hash_place(place));
    return slot;
}

static Cell *find_cell(const CellTable *table, const Cell *place)
{
    uint32_t found = find_slot(table, place)->value;
    return found ? &table->side->cells.data[found - 1] : NULL;
}

/* Of cells that overlap, it holds the first. */
static CellTable index_cells(const Boundary *boundary, Direction direction)
{
    const PortSet *side = boundary_side(boundary, direction);
    CellTable table = {side, hash_make(boundary->arena, side->cells.count)};
    for (uint32_t i = 0; i < side->cells.count; i++) {
        HashSlot *slot = find_slot(&table, &side->cells.data[i]);
        if (!slot->value)
            hash_fill(&table.slots, slot, hash_place(&side->cells.data[i]), i + 1);
    }
    return table;
}

/* Integers that differ only in signedness are the same bits, and drivers take them so. */
static bool carries_the_same(const Boundary *boundary, const Cell *output, const Cell *input)
{
    const Module *from = boundary->stages[OUTPUTS]->m, *to = boundary->stages[INPUTS]->m;
    return ir_op(from, output->type) == ir_op(to, input->type) &&
           ir_scalar_width(from, output->type) == ir_scalar_width(to, input->type);
}

void boundary_pair(const Boundary *boundary)
{
    if (!boundary->stages[INPUTS] || !boundary->stages[OUTPUTS])
        return;
    PortSet *inputs = boundary_side(boundary, INPUTS);
    if (inputs->is_paired && boundary_side(boundary, OUTPUTS)->is_paired)
        return;
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++) {
        boundary_side(boundary, direction)->is_paired = true;
        vec_foreach(Cell, cell, &boundary_side(boundary, direction)->cells)
            cell->partner = NO_CELL;
    }
    CellTable outputs = index_cells(boundary, OUTPUTS);
    vec_foreach(Cell, input, &inputs->cells) {
        Cell *output = find_cell(&outputs, input);
        if (output && output->partner == NO_CELL && carries_the_same(boundary, output, input)) {
            input->partner = (uint32_t)(output - outputs.side->cells.data);
            output->partner = (uint32_t)(input - inputs->cells.data);
        }
    }
}

bool cell_is_understood(const Boundary *boundary, const Cell *input)
{
    if (input->partner == NO_CELL || cell_is_built_in(input))
        return false;
    const PortSet *outputs = boundary_side(boundary, OUTPUTS);
    return !boundary_side(boundary, INPUTS)->ports.data[input->port].is_opaque &&
           !outputs->ports.data[outputs->cells.data[input->partner].port].is_opaque;
}

bool cell_is_plain(const Boundary *boundary, const Cell *input)
{
    if (!cell_is_understood(boundary, input))
        return false;
    const Cell *output = &boundary_side(boundary, OUTPUTS)->cells.data[input->partner];
    return ir_scalar_width(boundary->stages[INPUTS]->m, input->type) == 32 &&
           !((input->flags | output->flags) & (CELL_RELAXED | SLOT_INVARIANT));
}

/* Messages */

/* Such as "fragment input 'uv' (location 2, vec2)". */
static const char *describe(const Boundary *boundary, Direction direction, const Cell *cell)
{
    const Stage *stage = boundary->stages[direction];
    const char *name = ports_cell_name(stage, boundary_side(boundary, direction), cell);
    Text text = {.arena = boundary->arena};
    text_printf(&text, "%s %s%s%s", stage_name(stage_kind(stage->model)),
                cell->flags & SLOT_PATCH ? "patch " : "",
                cell->flags & SLOT_PER_PRIMITIVE ? "per-primitive " : "",
                direction == INPUTS ? "input" : "output");
    if (cell_is_built_in(cell)) {
        text_printf(&text, " %s", grammar_enumerant_name(OPERAND_BUILT_IN, cell->built_in));
        return text_string(&text);
    }
    if (name)
        text_printf(&text, " '%s'", name);
    text_printf(&text, " (location %u", cell->location);
    if (cell->component)
        text_printf(&text, ", component %u", cell->component);
    text_printf(&text, ", %s)", type_text(stage->m, cell->whole, STYLE_GLSL));
    return text_string(&text);
}

typedef struct Checker {
    const Boundary *boundary;
    CheckScope scope;
    CellTable tables[DIRECTION_COUNT];
    const Cell *last_blamed;
    bool is_matched;
} Checker;

/* One complaint is enough for a variable, or for a member of a block. */
static void blame(Checker *c, spk_severity severity, Direction direction, const Cell *cell,
                  const char *fault, const char *other)
{
    const Cell *last = c->last_blamed;
    if (severity != SPK_ERROR && c->scope == CHECK_RESULT)
        return;
    if (last && last->port == cell->port && last->member == cell->member &&
        (severity != SPK_ERROR || !c->is_matched))
        return;
    c->last_blamed = cell;
    c->is_matched &= severity != SPK_ERROR;
    const Module *m = c->boundary->stages[direction]->m;
    const char *subject = describe(c->boundary, direction, cell);
    const char *message = arena_printf(m->arena, "the %s %s %s", subject, fault, other);
    report_diagnostic(m->context,
                      (spk_diagnostic){.severity = severity, .input = m->name, .message = message});
}

static const char *producer_name(const Checker *c)
{
    const Stage *stage = c->boundary->stages[OUTPUTS];
    const char *kind = stage_name(stage_kind(stage->model)), *file = stage->m->name;
    return arena_printf(c->boundary->arena, "%s stage%s%s", kind, file ? " in " : "",
                        file ? file : "");
}

static void check_locations(Checker *c, Direction direction)
{
    const CellTable *table = &c->tables[direction];
    bool is_interpolated = direction == INPUTS && boundary_is_rasterized(c->boundary);
    c->last_blamed = NULL;
    vec_foreach(const Cell, cell, &table->side->cells) {
        if (cell_is_built_in(cell))
            continue;
        Cell place = *cell;
        for (place.component = 0; place.component <= cell->component; place.component++) {
            const Cell *other = find_cell(table, &place);
            if (other && other != cell && place.component == cell->component)
                blame(c, SPK_ERROR, direction, cell, "overlaps the",
                      describe(c->boundary, direction, other));
            else if (other && is_interpolated && (other->flags ^ cell->flags) & SLOT_INTERPOLATION)
                blame(c, SPK_ERROR, direction, cell,
                      "shares a location with, and is not interpolated like, the",
                      describe(c->boundary, direction, other));
            if (place.component >= LOCATION_COMPONENTS)
                break;
        }
    }
}

static void check_built_in(Checker *c, const Cell *input)
{
    uint32_t producer = c->boundary->stages[OUTPUTS]->model;
    bool must_write_id = producer == ExecutionModelGeometry || producer == ExecutionModelMeshEXT;
    if (input->partner != NO_CELL || input->lane)
        return;
    if (input->built_in == BuiltInPrimitiveId && must_write_id)
        blame(c, SPK_ERROR, INPUTS, input, "must be written by the", producer_name(c));
    else if (input->built_in <= BuiltInCullDistance)
        blame(c, SPK_WARNING, INPUTS, input, "is not declared by the", producer_name(c));
}

static void check_missing(Checker *c, const Cell *input)
{
    Cell other_rate = *input;
    other_rate.flags ^= SLOT_PATCH;
    const Cell *output = find_cell(&c->tables[OUTPUTS], input);
    bool fills = c->scope == CHECK_READ && c->boundary->options->flags & SPK_PIPELINE_FILL_MISSING;
    if (!output && !fills)
        output = find_cell(&c->tables[OUTPUTS], &other_rate);
    if (output)
        blame(c, SPK_ERROR, INPUTS, input, "does not match the",
              describe(c->boundary, OUTPUTS, output));
    else if (!fills)
        blame(c, SPK_ERROR, INPUTS, input, "is not written by the",
              arena_printf(c->boundary->arena, "%s%s", producer_name(c),
                           c->scope == CHECK_READ ? "; --fill-missing makes it zero" : ""));
}

static void check_input(Checker *c, const Cell *input)
{
    const Module *from = c->boundary->stages[OUTPUTS]->m, *to = c->boundary->stages[INPUTS]->m;
    if (cell_is_built_in(input)) {
        check_built_in(c, input);
        return;
    }
    if (input->partner == NO_CELL) {
        check_missing(c, input);
        return;
    }
    const Cell *output = &c->tables[OUTPUTS].side->cells.data[input->partner];
    spk_severity severity = SPK_WARNING;
    const char *fault = NULL;
    if ((input->flags ^ output->flags) & CELL_RATE) {
        severity = SPK_ERROR;
        fault = "does not match the";
    } else if (c->scope != CHECK_DECLARED) {
        return;
    } else if (!part_types_agree(from, output->type, to, input->type)) {
        fault = "differs in signedness from the";
    } else if (ir_lane_count(from, output->whole) > ir_lane_count(to, input->whole)) {
        severity = SPK_NOTE;
        fault = "needs the maintenance4 feature, being shorter than the";
    }
    if (fault)
        blame(c, severity, INPUTS, input, fault, describe(c->boundary, OUTPUTS, output));
}

bool boundary_check(const Boundary *boundary, CheckScope scope)
{
    Checker c = {boundary, scope, .is_matched = true};
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++) {
        c.tables[direction] = index_cells(boundary, direction);
        check_locations(&c, direction);
    }
    c.last_blamed = NULL;
    vec_foreach(const Cell, input, &c.tables[INPUTS].side->cells)
        if (scope != CHECK_READ || input->is_read)
            check_input(&c, input);
    return c.is_matched;
}

Cleanups boundary_mend_rates(const Boundary *boundary)
{
    Cleanups cleanups = {0};
    Module *m = boundary->stages[INPUTS]->m;
    const PortSet *inputs = boundary_side(boundary, INPUTS);
    const Cell *outputs = boundary_side(boundary, OUTPUTS)->cells.data;
    vec_foreach(const Port, port, &inputs->ports) {
        bool lacks_it = m->version >= VERSION(1, 4) && !port->is_shared;
        for (uint32_t i = port->first; lacks_it && i < port->first + port->count; i++) {
            const Cell *cell = &inputs->cells.data[i];
            lacks_it = !cell_is_built_in(cell) && cell->partner != NO_CELL &&
                       outputs[cell->partner].flags & ~cell->flags & SLOT_PER_PRIMITIVE;
        }
        if (!lacks_it)
            continue;
        ir_add_capability(m, CapabilityMeshShadingEXT);
        ir_add_extension(m, "SPV_EXT_mesh_shader");
        ir_add_decoration(m, port->variable, DecorationPerPrimitiveEXT);
        cleanups.of[INPUTS] = CLEANUP_DECLARATIONS;
    }
    return cleanups;
}
