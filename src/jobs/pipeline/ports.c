/* What a stage declares: its ports and their cells. */
#include "analysis/decorations.h"
#include "analysis/layout.h"
#include "jobs/pipeline/stage.h"

enum {
    MOST_SCALARS = INTERFACE_MOST_LOCATIONS * LOCATION_COMPONENTS,
    USUAL_PORTS = 16
};

/* Here and below, recursion over types goes no deeper than LIMIT_TYPE_NESTING. */
uint32_t part_size(Stage *stage, Id type)
{
    const Module *m = stage->m;
    if (ir_is_scalar_type(m, type))
        return 1;
    if (map_get(&stage->scalar_counts, type))
        return map_get(&stage->scalar_counts, type) - 1;

    uint32_t count = ir_element_count(m, type);
    uint64_t size = 0;
    if (ir_op(m, type) == OpTypeStruct) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t member = part_size(stage, ir_element_type(m, type, i));
            size += member ? member : MOST_SCALARS + 1;
        }
    } else if (count) {
        size = (uint64_t)count * part_size(stage, ir_element_type(m, type, 0));
    }
    size = size > MOST_SCALARS ? 0 : size;
    map_set(&stage->scalar_counts, type, (uint32_t)size + 1);
    return (uint32_t)size;
}

uint32_t part_offset(Stage *stage, Id type, uint32_t index)
{
    if (ir_op(stage->m, type) != OpTypeStruct)
        return index * part_size(stage, ir_element_type(stage->m, type, 0));
    uint32_t offset = 0;
    for (uint32_t i = 0; i < index; i++)
        offset += part_size(stage, ir_element_type(stage->m, type, i));
    return offset;
}

uint32_t part_descend(Stage *stage, Id *type, uint32_t *scalar)
{
    const Module *m = stage->m;
    uint32_t index = 0, size = part_size(stage, ir_element_type(m, *type, 0));
    assert(size && *scalar < part_size(stage, *type));
    if (ir_op(m, *type) == OpTypeStruct) {
        for (; *scalar >= size; size = part_size(stage, ir_element_type(m, *type, ++index)))
            *scalar -= size;
    } else {
        index = *scalar / MAX(size, 1);
        *scalar -= index * size;
    }
    *type = ir_element_type(m, *type, index);
    return index;
}

void ports_list(Stage *stage, Id variable)
{
    Module *m = stage->m;
    uint32_t storage = ir_storage_of(m, variable);
    if (m->version < VERSION(1, 4) && storage != StorageClassInput && storage != StorageClassOutput)
        return;
    EntryPointView entry = ir_view_entry_point(m, stage->entry_point);
    for (uint32_t i = 0; i < entry.interface_count; i++)
        if (entry.interface[i] == variable)
            return;
    IdVec list = {0};
    words_append(m->arena, &list, entry.interface, entry.interface_count);
    vec_push(m->arena, &list, variable);
    ir_set_interface(m, stage->entry_point, list.data, list.count);
}

Id ports_add_like(Stage *stage, const Port *port, Id type, uint32_t storage)
{
    Module *m = stage->m;
    if (port->is_arrayed) {
        Id length = type_length_constant(m, ir_pointee_of(m, port->variable));
        type = ir_intern(m, OpTypeArray, 0, WORDS(type, length));
    }
    Id variable = ir_add_global(m, storage, type, 0);
    ports_list(stage, variable);
    return variable;
}

Id cell_vector_address(Builder *b, Stage *stage, const PortSet *side, const Cell *cell, Id vertex)
{
    Module *m = stage->m;
    const Port *port = &side->ports.data[cell->port];
    IdVec path = {0};
    if (vertex)
        vec_push(m->arena, &path, vertex);
    Id type = port->type;
    for (uint32_t scalar = (uint32_t)(cell - side->cells.data) - port->first;
         type != cell->whole;) {
        Id index = ir_const_int(m, (int32_t)part_descend(stage, &type, &scalar));
        vec_push(m->arena, &path, index);
    }
    return build_access_chain(b, port->variable, path.data, path.count);
}

uint32_t ports_open_end(const PortSet *side)
{
    uint32_t location = UINT32_MAX;
    vec_foreach(const Port, port, &side->ports)
        if (port->is_open_ended)
            location = MIN(location, side->cells.data[port->first].location);
    return location;
}

const char *ports_cell_name(const Stage *stage, const PortSet *side, const Cell *cell)
{
    const Port *port = &side->ports.data[cell->port];
    const char *name = ir_name(stage->m, port->variable, IR_NO_MEMBER);
    const char *member =
        cell->member == IR_NO_MEMBER ? NULL : ir_name(stage->m, port->type, cell->member);
    if (name && *name && member && *member)
        return arena_printf(stage->m->arena, "%s.%s", name, member);
    return member && *member ? member : name && *name ? name : NULL;
}

static const struct {
    uint32_t flag, decoration;
} flag_decorations[] = {{SLOT_FLAT, DecorationFlat},
                        {SLOT_NO_PERSPECTIVE, DecorationNoPerspective},
                        {SLOT_CENTROID, DecorationCentroid},
                        {SLOT_SAMPLE, DecorationSample},
                        {SLOT_PER_VERTEX, DecorationPerVertexKHR},
                        {SLOT_PATCH, DecorationPatch},
                        {SLOT_PER_PRIMITIVE, DecorationPerPrimitiveEXT},
                        {SLOT_INVARIANT, DecorationInvariant},
                        {CELL_RELAXED, DecorationRelaxedPrecision}};

void ports_decorate(Module *m, Id variable, uint32_t flags)
{
    for (size_t i = 0; i < COUNT_OF(flag_decorations); i++)
        if (flags & flag_decorations[i].flag)
            ir_add_decoration(m, variable, flag_decorations[i].decoration);
    if (flags & SLOT_SAMPLE)
        ir_add_capability(m, CapabilitySampleRateShading);
}

bool cells_record(uint32_t decoration)
{
    for (size_t i = 0; i < COUNT_OF(flag_decorations); i++)
        if (decoration == flag_decorations[i].decoration)
            return true;
    return decoration == DecorationLocation || decoration == DecorationComponent ||
           decoration == DecorationIndex || decoration == DecorationBuiltIn;
}

/* A new variable gets only what its cells record, so no other decoration may matter. */
static void inspect_decorations(const Stage *stage, Port *port, Id target, bool has_feedback)
{
    ir_foreach_decoration_of(stage->m, target, view) {
        if (cells_record(view.kind))
            continue;
        switch (view.kind) {
        case DecorationOffset: port->is_captured |= has_feedback; break;
        case DecorationStream: port->is_opaque |= view.values[0] != 0; break;
        case DecorationXfbBuffer: /* without an Offset these two capture nothing */
        case DecorationXfbStride:
        case DecorationNoContraction: break; /* it counts only on instructions */
        default:
            port->is_opaque |= (effects_of_decoration(&view) & ~(uint32_t)DECORATION_PROMISES) != 0;
        }
    }
}

static void inspect_type(const Stage *stage, Port *port, Id type, bool has_feedback)
{
    const Module *m = stage->m;
    for (; type_is_array(m, type); type = ir_element_type(m, type, 0))
        port->is_open_ended |= !ir_element_count(m, type);
    if (ir_op(m, type) != OpTypeStruct)
        return;
    inspect_decorations(stage, port, type, has_feedback);
    for (uint32_t i = 0; i < ir_element_count(m, type); i++)
        inspect_type(stage, port, ir_element_type(m, type, i), has_feedback);
}

static bool is_listed_elsewhere(const Stage *stage, Id variable)
{
    ir_foreach(stage->m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(stage->m, id);
        for (uint32_t i = 0; id != stage->entry_point && i < entry.interface_count; i++)
            if (entry.interface[i] == variable)
                return true;
    }
    return false;
}

static void add_cells(Stage *stage, PortSet *side, const InterfaceSlot *slot, uint32_t lane)
{
    const Module *m = stage->m;
    Id element = innermost_element(m, slot->type);
    Cell cell = {.port = side->ports.count,
                 .member = slot->member,
                 .type = ir_scalar_type(m, element),
                 .whole = slot->type,
                 .lane = lane,
                 .built_in = slot->built_in,
                 .location = slot->location,
                 .component = slot->component,
                 .index = slot->index,
                 .flags = slot->flags,
                 .partner = NO_CELL};

    uint32_t step = ir_scalar_width(m, cell.type) > 32 ? 2 : 1;
    uint32_t count = cell_is_built_in(&cell) ? MAX(part_size(stage, slot->type), 1)
                                             : slot->component_count / step;
    vec_reserve(m->arena, &side->cells, count);
    for (uint32_t i = 0; i < count; i++) {
        Cell *added = &side->cells.data[side->cells.count++];
        *added = cell;
        added->lane += i;
        added->component += i * step;
    }
}

/* The decoration may be on a member at any depth. */
static void mark_relaxed(Stage *stage, Cell *cells, Id type, bool is_relaxed)
{
    const Module *m = stage->m;
    if (is_relaxed || ir_op(m, innermost_element(m, type)) != OpTypeStruct) {
        for (uint32_t i = 0; is_relaxed && i < part_size(stage, type); i++)
            cells[i].flags |= CELL_RELAXED;
        return;
    }
    for (uint32_t i = 0; i < ir_element_count(m, type); i++) {
        Id element = ir_element_type(m, type, i);
        mark_relaxed(stage, cells, element,
                     ir_find_decoration(m, type, i, DecorationRelaxedPrecision) != 0);
        cells += part_size(stage, element);
    }
}

/* A geometry stage gives such an input to the next stage, with no code and no Output variable. */
static bool passes_through(const Stage *stage, Id variable, uint32_t member)
{
    const Module *m = stage->m;
    Id type = innermost_element(m, ir_pointee_of(m, variable));
    return ir_has_decoration(m, variable, DecorationPassthroughNV) ||
           ir_find_decoration(m, type, member, DecorationPassthroughNV);
}

static void add_port(Stage *stage, PortSet *side, Id variable, bool has_feedback, SlotVec *slots)
{
    const Module *m = stage->m;
    slots->count = 0;
    if (!interface_add_slots(m, stage->model, variable, m->arena, slots) ||
        side->cells.count > MOST_SCALARS)
        ir_fail(m, SPK_UNSUPPORTED, variable,
                "this has a type that cannot pass between stages, or too many locations");

    Port port = {.variable = variable,
                 .type = interface_type(m, stage->model, variable),
                 .first = side->cells.count,
                 .is_arrayed = interface_is_arrayed(m, stage->model, variable),
                 .is_shared = is_listed_elsewhere(stage, variable)};
    bool is_passed_on =
        side == &stage->sides[OUTPUTS] && ir_storage_of(m, variable) == StorageClassInput;
    uint32_t lane = 0;
    vec_foreach(const InterfaceSlot, slot, slots) {
        if (is_passed_on && !passes_through(stage, variable, slot->member))
            continue;
        if (slot->built_in == INTERFACE_NONE && slot->location == INTERFACE_NONE)
            ir_fail(m, SPK_INVALID_INPUT, variable, "this has neither a Location nor a BuiltIn");
        if (ir_is_encoded_float(m, slot->type))
            ir_fail(m, SPK_UNSUPPORTED, variable,
                    "a float with an encoding, such as bfloat16, cannot pass between stages");
        add_cells(stage, side, slot, lane);
        /* A vector of 64-bit scalars may go on in the next slot. */
        lane = side->cells.count ? vec_last(&side->cells).lane + 1 : 0;
        if (lane >= ir_lane_count(m, slot->type))
            lane = 0;
    }
    port.count = side->cells.count - port.first;
    if (!port.count)
        return;

    inspect_decorations(stage, &port, variable, has_feedback);
    if (!cell_is_built_in(&side->cells.data[port.first]) || part_size(stage, port.type))
        inspect_type(stage, &port, port.type, has_feedback);
    port.is_opaque |= m->first_unknown || ir_op(m, variable) != OpVariable ||
                      port.count != part_size(stage, port.type) ||
                      ir_op(m, ir_pointee_of(m, variable)) == OpTypeRuntimeArray;
    if (port.count == part_size(stage, port.type))
        mark_relaxed(stage, &side->cells.data[port.first], port.type,
                     ir_has_decoration(m, variable, DecorationRelaxedPrecision));
    vec_push(m->arena, &side->ports, port);
}

void ports_declare(Stage *stage, Direction direction)
{
    PortSet *side = &stage->sides[direction];
    if (side->is_declared)
        return;
    const Module *m = stage->m;
    EntryPointView entry = ir_view_entry_point(m, stage->entry_point);
    uint32_t storage = direction == INPUTS ? StorageClassInput : StorageClassOutput;
    bool has_feedback =
        direction == OUTPUTS && ir_find_execution_mode(m, stage->function, ExecutionModeXfb);
    bool passes_inputs_on = direction == OUTPUTS && stage->model == ExecutionModelGeometry &&
                            ir_has_capability(m, CapabilityGeometryShaderPassthroughNV);
    BitSet seen =
        bitset_make(m->arena, m->id_count); /* before SPIR-V 1.4 one may be listed twice */
    SlotVec slots = {0};
    vec_reserve(m->arena, &side->cells,
                MIN(entry.interface_count, USUAL_PORTS) * LOCATION_COMPONENTS);
    for (uint32_t i = 0; i < entry.interface_count; i++) {
        Id variable = entry.interface[i];
        bool belongs = ir_storage_of(m, variable) == storage ||
                       (passes_inputs_on && ir_storage_of(m, variable) == StorageClassInput);
        if (belongs && bitset_add(&seen, variable))
            add_port(stage, side, variable, has_feedback, &slots);
    }
    side->is_declared = true;
}
