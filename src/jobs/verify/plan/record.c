#include "jobs/verify/plan/record.h"

#include "analysis/layout.h"
#include "ir/ir.h"

enum {
    MOST_WIRES = 1024
};

static uint32_t scalar_components(Scalar scalar)
{
    return scalar_size(scalar) == 8 ? 2 : 1;
}

uint32_t slot_scalar_count(const Module *m, const InterfaceSlot *slot)
{
    if (slot->built_in != INTERFACE_NONE)
        return MIN(MAX(type_default_length(m, slot->type), 1), MOST_WIRES);
    return slot->component_count / scalar_components(scalar_of_type(m, slot->type));
}

bool slot_is_passed_on(const InterfaceSlot *slot)
{
    switch (slot->built_in) {
    case INTERFACE_NONE:
    case BuiltInPosition:
    case BuiltInPointSize:
    case BuiltInClipDistance:
    case BuiltInCullDistance:
    case BuiltInTessLevelOuter:
    case BuiltInTessLevelInner: return true;
    default: return false;
    }
}

static Wire wire_of(const Module *m, const InterfaceSlot *slot, uint32_t index)
{
    Scalar scalar = scalar_of_type(m, slot->type);
    bool is_level =
        slot->built_in == BuiltInTessLevelOuter || slot->built_in == BuiltInTessLevelInner;
    return (Wire){.built_in = slot->built_in,
                  .location = slot->location,
                  .position = slot->component + index * scalar_components(scalar),
                  .is_patch = is_level || slot->flags & SLOT_PATCH,
                  .scalar = format_of_vector(scalar).scalar};
}

static const Wire *find_like(const Record *record, const Wire *wanted)
{
    vec_foreach(const Wire, wire, &record->wires)
        if (wire->built_in == wanted->built_in && wire->location == wanted->location &&
            wire->position == wanted->position && wire->is_patch == wanted->is_patch &&
            scalar_size(wire->scalar) == scalar_size(wanted->scalar))
            return wire;
    return NULL;
}

void record_add_wire(Plan *plan, Record *record, Wire wire)
{
    if (find_like(record, &wire))
        return;
    if (record->wires.count == MOST_WIRES)
        fail(plan->context, SPK_UNSUPPORTED, "an interface holds more than %d numbers", MOST_WIRES);
    wire.offset = record->size;
    record->size += scalar_size(wire.scalar);
    vec_push(plan->arena, &record->wires, wire);
}

void record_add_slot(Plan *plan, Record *record, const Module *m, const InterfaceSlot *slot)
{
    if (scalar_of_type(m, slot->type) == SCALAR_NONE)
        fail(plan->context, SPK_UNSUPPORTED, "cannot pass %s between stages",
             ir_describe(m, slot->variable));
    for (uint32_t i = 0; i < slot_scalar_count(m, slot); i++)
        record_add_wire(plan, record, wire_of(m, slot, i));
}

const Wire *record_find(const Record *record, const Module *m, const InterfaceSlot *slot,
                        uint32_t index)
{
    Wire wanted = wire_of(m, slot, index);
    return find_like(record, &wanted);
}

const Wire *record_wire_at(const Record *record, uint32_t offset)
{
    const Wire *wire = &vec_last(&record->wires);
    while (wire->offset > offset)
        wire--;
    return wire;
}

Resource *plan_add_records(Plan *plan, const Record *record, uint32_t count, const char *label)
{
    Resource shape = {.size = MAX(record->size * count, 4), .is_output = true};
    Resource *buffer = plan_add_resource(plan, shape, (Meaning){.label = label, .record = record});
    for (uint64_t i = 0; i < count; i++)
        vec_foreach(const Wire, wire, &record->wires)
            plan_claim(plan, buffer, i * record->size + wire->offset, wire->scalar, ROLE_BLANK);
    return buffer;
}
