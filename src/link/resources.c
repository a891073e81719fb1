/* What the host addresses by number: descriptors, push constants and specialization constants. */
#include "analysis/layout.h"
#include "link/linker.h"
#include "link/names.h"
#include "support/numerals.h"

typedef enum PlaceKind {
    PLACE_NONE,
    PLACE_BINDING,
    PLACE_SOLE,   /* an entry point may use one variable of this storage class */
    PLACE_PAYLOAD /* a location that only the source language cares about */
} PlaceKind;

typedef struct Place {
    PlaceKind kind;
    uint32_t group, number; /* a set or a storage class; a binding or a location */
} Place;

static Place place_of(const Module *m, Id variable)
{
    Place place = {PLACE_BINDING, 0, 0};
    if (ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBinding, &place.number)) {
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

static uint32_t attachment_index(const Module *m, Id variable)
{
    uint32_t index = UINT32_MAX;
    ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationInputAttachmentIndex, &index);
    return index;
}

/* Merges the variable into an equal one of an earlier input, among those chained from `first`. */
static bool merge_resource(Linker *l, const IndexMap *next, Id first, Id variable)
{
    const Module *m = l->m;
    for (Id other = first; other; other = map_get(next, other)) {
        if (link_unit_of(l, other) != link_unit_of(l, variable) &&
            attachment_index(m, other) == attachment_index(m, variable) &&
            (ir_op(m, variable) == OpVariable
                 ? link_unify_types(l, ir_type_of(m, other), ir_type_of(m, variable))
                 : ir_type_of(m, other) == ir_type_of(m, variable) &&
                       link_unify_types(l, ir_arg(m, other, 1), ir_arg(m, variable, 1)))) {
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
        Place place = op_is_variable(ir_op(m, id)) ? place_of(m, id) : (Place){0};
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
    if (place.kind == PLACE_BINDING)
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

void link_check_resources(Linker *l, const IdVec *variables, spk_severity severity)
{
    KeyTable places = keys_make(l->arena);
    vec_foreach(const Id, variable, variables) {
        Place place = place_of(l->m, *variable);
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

static bool same_default(const Module *m, Id a, Id b)
{
    const Inst *x = ir_inst(m, a), *y = ir_inst(m, b);
    return ir_same_words(x, y) && ir_same_words(ir_inst(m, x->type), ir_inst(m, y->type));
}

static void note_spec_constant(const Linker *l, Id constant)
{
    const Module *m = l->m;
    uint64_t bits = 0;
    constant_default_bits(m, constant, &bits);
    Text value = {.arena = l->arena};
    Id type = ir_type_of(m, constant);
    uint32_t width = ir_scalar_width(m, type);
    if (ir_is_ieee_float(m, type) && float_classify(float_format(width), bits) < FLOAT_INFINITE)
        numeral_put_shortest(&value, float_format(width), bits);
    else if (ir_op(m, type) == OpTypeFloat)
        text_printf(&value, "0x%llx", (unsigned long long)bits);
    else if (ir_op(m, type) == OpTypeBool)
        text_put(&value, bits ? "true" : "false");
    else if (ir_arg(m, type, 1))
        text_printf(&value, "%lld", (long long)sign_extend(bits, width));
    else
        text_put_unsigned(&value, bits);
    link_report(l, SPK_NOTE, constant, "declared here as %s = %s",
                symbol_signature(m, constant, STYLE_GLSL), text_string(&value));
}

/* Equal ones merge as any constants do. glslang gives a module the same id several times, for a
 * workgroup size, so a constant need only agree with one that the first module to use its id has.
 */
void link_check_spec_ids(Linker *l)
{
    Module *m = l->m;
    KeyTable by_spec_id = keys_make(l->arena);
    IndexMap next = {.arena = l->arena};
    ir_foreach(m, SECTION_GLOBALS, id) {
        uint32_t spec_id;
        if (!ir_decoration_value(m, id, IR_NO_MEMBER, DecorationSpecId, &spec_id) ||
            !op_is_spec_constant(ir_op(m, id)))
            continue;
        keys_put(&by_spec_id, &spec_id, 1);
        Id *first = keys_find(&by_spec_id), match = *first;
        if (!match || link_unit_of(l, match) == link_unit_of(l, id)) {
            map_set(&next, id, match);
            *first = id;
            continue;
        }
        while (match && !same_default(m, match, id))
            match = map_get(&next, match);
        if (match)
            continue;
        link_report(l, SPK_ERROR, id,
                    "specialization id clash: id %u has another type or default in %s", spec_id,
                    link_unit_of(l, *first)->name);
        note_spec_constant(l, id);
        note_spec_constant(l, *first);
    }
}
