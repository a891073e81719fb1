/* What the host addresses by number: descriptors, push constants and OpenGL's uniforms. */
#include "analysis/layout.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

enum {
    MOST_LOCATIONS = 4096 /* of one uniform that are checked for clashes */
};

typedef enum PlaceKind {
    PLACE_NONE,
    PLACE_BINDING,
    PLACE_UNIFORM, /* a location in OpenGL's default block */
    PLACE_SOLE,    /* an entry point may use one variable of this storage class */
    PLACE_PAYLOAD  /* a location that only the source language cares about */
} PlaceKind;

typedef struct Place {
    PlaceKind kind;
    uint32_t group, number; /* a set or a storage class; a binding or a location */
} Place;

bool link_looks_like_opengl(const Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpVariable && ir_storage_of(m, id) == StorageClassUniformConstant &&
            ir_has_decoration(m, id, DecorationLocation))
            return true;
    return ir_has_capability(m, CapabilityAtomicStorage) ||
           ir_find_execution_mode(m, 0, ExecutionModeOriginLowerLeft);
}

static uint32_t decoration_or_none(const Module *m, Id variable, uint32_t kind)
{
    uint32_t value = UINT32_MAX;
    ir_decoration_value(m, variable, IR_NO_MEMBER, kind, &value);
    return value;
}

/* OpenGL has no sets. Each kind of resource counts its bindings apart, and atomic counters lie side
 * by side in one. */
static uint32_t opengl_group(const Module *m, Id variable)
{
    enum {
        FOR_STORAGE = 2,
        STORAGE_BITS = 8
    };
    Id type = innermost_element(m, ir_pointee_of(m, variable));
    uint32_t storage = ir_storage_of(m, variable);
    if (storage == StorageClassAtomicCounter)
        return storage | decoration_or_none(m, variable, DecorationOffset) << STORAGE_BITS;
    if (ir_op(m, type) == OpTypeImage && ir_as_image_type(m, type)->sampled == FOR_STORAGE)
        return StorageClassImage;
    return ir_has_decoration(m, type, DecorationBufferBlock) ? StorageClassStorageBuffer : storage;
}

static Place place_of(const Linker *l, Id variable)
{
    const Module *m = l->m;
    Place place = {PLACE_BINDING, 0, 0};
    if (ir_storage_of(m, variable) == StorageClassUniformConstant &&
        ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationLocation, &place.number))
        return (Place){PLACE_UNIFORM, 0, place.number};
    if (ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBinding, &place.number)) {
        if (l->is_for_opengl)
            place.group = opengl_group(m, variable);
        else
            ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationDescriptorSet, &place.group);
        return place;
    }
    place.group = ir_storage_of(m, variable);
    switch (place.group) {
    case StorageClassPushConstant:
    case StorageClassIncomingRayPayloadKHR:
    case StorageClassIncomingCallableDataKHR:
    case StorageClassHitAttributeKHR:
    case StorageClassShaderRecordBufferKHR:
    case StorageClassTaskPayloadWorkgroupEXT: place.kind = PLACE_SOLE; break;
    case StorageClassRayPayloadKHR:
    case StorageClassCallableDataKHR:
        place.kind =
            ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationLocation, &place.number)
                ? PLACE_PAYLOAD
                : PLACE_NONE;
        break;
    default: place.kind = PLACE_NONE;
    }
    return place;
}

static Id *occupant(KeyTable *places, Place place, uint32_t part)
{
    keys_put(places, WORDS(place.kind, place.group, place.number, part));
    return keys_find(places);
}

/* All but the type, for two variables in one place. */
static bool are_set_up_alike(const Module *m, Id a, Id b)
{
    static const uint32_t kinds[] = {DecorationInputAttachmentIndex, DecorationBinding};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (decoration_or_none(m, a, kinds[i]) != decoration_or_none(m, b, kinds[i]))
            return false;
    Id x = ir_initializer(m, a), y = ir_initializer(m, b);
    return !x || !y || x == y;
}

/* Merges the variable into an equal one of an earlier input, among those chained from `first`. */
static bool merge_resource(Linker *l, const IndexMap *next, Id first, Id variable)
{
    Module *m = l->m;
    for (Id other = first; other; other = map_get(next, other)) {
        if (link_unit_of(l, other) != link_unit_of(l, variable) &&
            are_set_up_alike(m, other, variable) &&
            (ir_op(m, variable) == OpVariable
                 ? link_unify_types(l, ir_type_of(m, other), ir_type_of(m, variable))
                 : ir_type_of(m, other) == ir_type_of(m, variable) &&
                       link_unify_types(l, variable_data_type(m, other),
                                        variable_data_type(m, variable)))) {
            const Inst *inst = ir_inst(m, variable);
            if (ir_initializer(m, variable))
                ir_rewrite(m, other, inst->op, inst->args, inst->count);
            link_plan_merge(l, other, variable);
            return true;
        }
    }
    return false;
}

void link_unify_resources(Linker *l)
{
    Module *m = l->m;
    KeyTable places = keys_make(l->arena), places_by_unit = keys_make(l->arena);
    IndexMap next = {.arena = l->arena}, hashes = link_hash_types(m, l->arena);
    ir_foreach(m, SECTION_GLOBALS, id) {
        Place place = op_is_variable(ir_op(m, id)) ? place_of(l, id) : (Place){0};
        if (place.kind == PLACE_NONE || link_survivor(l, id) != id)
            continue;
        Id *first = occupant(&places, place, map_get(&hashes, ir_pointee_of(m, id)));
        if (!merge_resource(l, &next, *first, id)) {
            map_set(&next, id, *first);
            *first = id;
        }
        Id *sibling = occupant(&places_by_unit, place, link_unit_of(l, id)->first);
        if (*sibling && place.kind == PLACE_BINDING) {
            bitset_add(&l->aliases, link_survivor(l, *sibling));
            bitset_add(&l->aliases, link_survivor(l, id));
        }
        *sibling = id;
    }
}

static uint32_t descriptor_op(const Module *m, Id variable)
{
    return ir_op(m, innermost_element(m, ir_pointee_of(m, variable)));
}

static bool is_part_of_combined_sampler(uint32_t op)
{
    return op == OpTypeImage || op == OpTypeSampler || op == OpTypeSampledImage;
}

/* An image, a sampler and the two combined may all be views of one descriptor. */
static bool may_share_binding(const Linker *l, Id a, Id b)
{
    uint32_t x = descriptor_op(l->m, a), y = descriptor_op(l->m, b);
    return (bitset_has(&l->aliases, a) && bitset_has(&l->aliases, b)) ||
           (x != y && is_part_of_combined_sampler(x) && is_part_of_combined_sampler(y));
}

/* A buffer that says it is Aliased, as those from DXIL do, may be another view of a buffer of its
 * kind. Both must then say so. */
static bool make_aliases(Module *m, Id a, Id b)
{
    if (descriptor_op(m, a) != OpTypeStruct || descriptor_op(m, b) != OpTypeStruct ||
        ir_storage_of(m, a) != ir_storage_of(m, b) ||
        !(ir_has_decoration(m, a, DecorationAliased) || ir_has_decoration(m, b, DecorationAliased)))
        return false;
    const Id both[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        ir_remove_decoration(m, both[i], IR_NO_MEMBER, DecorationRestrict);
        ir_add_decoration(m, both[i], DecorationAliased);
    }
    return true;
}

static void report_clash(const Linker *l, spk_severity severity, Place place, Id first, Id second)
{
    const char *other = link_unit_of(l, first)->name;
    if (place.kind == PLACE_UNIFORM)
        link_report(l, severity, second,
                    "location clash: uniform location %u has another type, binding or value in %s",
                    place.number, other);
    else if (place.kind == PLACE_BINDING && l->is_for_opengl)
        link_report(l, severity, second,
                    "binding clash: binding %u holds a resource of another type in %s",
                    place.number, other);
    else if (place.kind == PLACE_BINDING)
        link_report(l, severity, second,
                    "binding clash: set %u, binding %u holds a resource of another type in %s",
                    place.group, place.number, other);
    else
        link_report(l, severity, second,
                    "%s clash: an entry point may use only one, and %s declares another",
                    place.group == StorageClassPushConstant
                        ? "push constant"
                        : grammar_enumerant_name(OPERAND_STORAGE_CLASS, place.group),
                    other);
    link_note_both(l, second, first);
}

/* Each element and member takes a location, and so does a whole matrix. The count stops growing at
 * the limit, and recursion goes no deeper than LIMIT_TYPE_NESTING. */
static uint32_t uniform_location_count(const Module *m, Id type)
{
    const Inst *inst = ir_inst(m, type);
    uint64_t count = inst->op != OpTypeStruct;
    if (inst->op == OpTypeArray)
        count = (uint64_t)type_default_length(m, type) *
                uniform_location_count(m, as_array_type(inst)->element);
    for (uint32_t i = 0; inst->op == OpTypeStruct && i < inst->count && count < MOST_LOCATIONS; i++)
        count += uniform_location_count(m, inst->args[i]);
    return (uint32_t)MAX(1, MIN(count, MOST_LOCATIONS));
}

static void claim_uniform(Linker *l, KeyTable *places, spk_severity severity, Place place,
                          Id variable)
{
    for (uint32_t n = uniform_location_count(l->m, ir_pointee_of(l->m, variable)); n; n--) {
        Id *first = occupant(places, place, 0);
        if (!*first)
            *first = variable;
        else if (link_unit_of(l, *first) != link_unit_of(l, variable) &&
                 bitset_add(&l->reported, variable))
            report_clash(l, severity, place, *first, variable);
        place.number++;
    }
}

void link_check_resources(Linker *l, const IdVec *variables, spk_severity severity)
{
    KeyTable places = keys_make(l->arena);
    vec_foreach(const Id, variable, variables) {
        Place place = place_of(l, *variable);
        if (place.kind == PLACE_UNIFORM)
            claim_uniform(l, &places, severity, place, *variable);
        if (place.kind != PLACE_BINDING && place.kind != PLACE_SOLE)
            continue;
        Id *first = occupant(&places, place, 0);
        if (!*first)
            *first = *variable;
        else if (link_unit_of(l, *first) != link_unit_of(l, *variable) &&
                 !may_share_binding(l, *first, *variable) &&
                 !make_aliases(l->m, *first, *variable) && bitset_add(&l->reported, *variable))
            report_clash(l, severity, place, *first, *variable);
    }
}
