/* What an entry point lists: storage classes, locations and interpolation. */
#include "analysis/interface.h"
#include "validate/rules/rules.h"

/* What the inputs, or the outputs, have taken so far. */
typedef struct Taken {
    BitSet components, built_ins;
} Taken;

typedef struct Interface {
    const Entry *entry;
    Taken inputs, outputs;
    SlotVec slots;
    uint32_t singletons; /* a bit for each storage class that may be listed once, and was */
} Interface;

static void check_singleton(Validator *v, Interface *interface, uint32_t storage_class)
{
    static const struct {
        uint32_t storage_class;
        const char *vuid;
    } table[] = {{StorageClassPushConstant, VUID("OpVariable-06673")},
                 {StorageClassIncomingRayPayloadKHR, VUID("IncomingRayPayloadKHR-04700")},
                 {StorageClassHitAttributeKHR, VUID("HitAttributeKHR-04702")},
                 {StorageClassIncomingCallableDataKHR, VUID("IncomingCallableDataKHR-04706")},
                 {StorageClassTaskPayloadWorkgroupEXT, ""}};
    for (uint32_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i].storage_class != storage_class)
            continue;
        require(v,
                !(interface->singletons >> i & 1) ||
                    has_capability(v, CapabilityPushConstantBanksNV),
                "the interface of '%s' can have only one variable in %s%s",
                interface->entry->view.name, storage_name(storage_class), table[i].vuid);
        interface->singletons |= 1u << i;
    }
}

static void check_locations_given(Validator *v, Id type)
{
    bool has_location = is_decorated(v, v->id, DECORATION(Location));
    if (ir_op(v->m, type) != OpTypeStruct || !is_decorated(v, type, DECORATION(Block))) {
        require(v, has_location, "the variable needs a Location" VUID("Location-04917"));
    } else if (has_location) {
        require(v, !(struct_note(v, type)->of_any_member & DECORATION(Location)),
                "a variable and its members cannot both have a Location" VUID("Location-04918"));
    } else {
        for (uint32_t i = 0; i < ir_inst(v->m, type)->count; i++)
            require(v, struct_note(v, type)->members[i] & DECORATION(Location),
                    "the variable, or else member %u, needs a Location" VUID("Location-04919"), i);
    }
}

static void take_slot(Validator *v, Taken *taken, const InterfaceSlot *slot, bool is_input)
{
    if (slot->built_in != INTERFACE_NONE) {
        require(v, slot->built_in > UINT16_MAX || bitset_add(&taken->built_ins, slot->built_in),
                "the built-in %s is in the interface twice%s",
                grammar_enumerant_name(OPERAND_BUILT_IN, slot->built_in),
                is_input ? VUID("OpEntryPoint-09658") : VUID("OpEntryPoint-09659"));
        return;
    }
    if (slot->location >= INTERFACE_MOST_LOCATIONS)
        return;
    /* Patch variables, and the second source of blending, have locations of their own. */
    uint32_t row = slot->location * 2 + (slot->index || slot->flags & SLOT_PATCH);
    for (uint32_t mask = slot_component_mask(slot); mask; mask &= mask - 1)
        require(v,
                bitset_add(&taken->components, row * LOCATION_COMPONENTS + lowest_bit_index(mask)),
                "component %u of location %u is already taken%s", lowest_bit_index(mask),
                slot->location, is_input ? VUID("OpEntryPoint-08721") : VUID("OpEntryPoint-08722"));
}

static void check_interpolation(Validator *v, const Entry *entry, Id type, bool is_input)
{
    bool interpolated = is_decorated(v, v->id, INTERPOLATION);
    require(v, !interpolated || !is_input || entry->stage != STAGE_VERTEX,
            "a vertex input cannot have an interpolation decoration" VUID("Flat-06202"));
    if (entry->stage != STAGE_FRAGMENT) {
        require(v, !is_decorated(v, v->id, DECORATION(Index)), "Index is for fragment outputs");
        return;
    }
    require(v, !interpolated || is_input,
            "a fragment output cannot have an interpolation decoration" VUID("Flat-06201"));
    bool exact = has_trait(v, type, OF_INT) || fits(v, type, FLOAT | WIDTH_64);
    require(v, !is_input || !exact || is_decorated(v, v->id, DECORATION(Flat)),
            "an integer or 64-bit fragment input must be Flat" VUID("Flat-04744"));
    if (is_input && ir_has_decoration(v->m, v->id, DecorationPerVertexKHR))
        require(v, type_is_array(v->m, type),
                "a PerVertexKHR input must be an array" VUID("Input-06778"));
}

static void check_stage_variable(Validator *v, Interface *interface, bool is_input)
{
    const Entry *entry = interface->entry;
    Id whole = variable_data_type(v->m, v->id);
    bool built_in = is_decorated(v, v->id, DECORATION(BuiltIn)) || contains(v, whole, HAS_BUILT_IN);
    bool has_locations =
        entry->stage & (STAGE_VERTEX | STAGES_TESSELLATION | STAGE_GEOMETRY | STAGE_FRAGMENT);
    check_interpolation(v, entry, whole, is_input);

    if (!built_in && (!has_locations || ir_has_decoration(v->m, v->id, DecorationPassthroughNV)))
        return;
    if (!built_in)
        check_locations_given(v, interface_type(v->m, entry->view.model, v->id));
    /* Each geometry stream has locations of its own. */
    uint32_t stream;
    if (contains(v, whole, HAS_SPECIALIZED_ARRAY) ||
        (ir_decoration_value(v->m, v->id, IR_NO_MEMBER, DecorationStream, &stream) && stream))
        return;
    interface->slots.count = 0;
    interface_add_slots(v->m, entry->view.model, v->id, v->arena, &interface->slots);
    vec_foreach(const InterfaceSlot, slot, &interface->slots)
        take_slot(v, is_input ? &interface->inputs : &interface->outputs, slot, is_input);
}

void check_interface(Validator *v, const Entry *entry)
{
    ArenaMark mark = arena_mark(v->arena);
    Interface interface = {.entry = entry,
                           .inputs = {bitset_make(v->arena, 255), bitset_make(v->arena, 63)},
                           .outputs = {bitset_make(v->arena, 255), bitset_make(v->arena, 63)}};
    for (uint32_t i = 0; i < entry->view.interface_count; i++) {
        Id variable = entry->view.interface[i];
        uint32_t storage_class = validator_enter(v, variable)->args[0];
        bool is_input = storage_class == StorageClassInput;
        bool is_staged = is_input || storage_class == StorageClassOutput;
        if (note_of(v, variable)->last_user == entry->id) {
            require(v, !is_at_least(v, 4), "'%s' lists this variable twice", entry->view.name);
            continue;
        }
        note_of(v, variable)->last_user = entry->id;
        require(v, is_staged || is_at_least(v, 4),
                "before SPIR-V 1.4 an interface can list only Input and Output variables");
        Id type = variable_data_type(v->m, variable);
        if (entry->stage == STAGE_MESH_EXT && storage_class == StorageClassOutput)
            require(v, type_is_array(v->m, type), "a mesh shader's outputs must be arrays");
        if (entry->stage & (STAGE_MESH_EXT | STAGE_FRAGMENT) &&
            ir_has_decoration(v->m, variable, DecorationPerPrimitiveEXT))
            require(v, is_staged && is_input == (entry->stage == STAGE_FRAGMENT),
                    "PerPrimitiveEXT is for mesh outputs and fragment inputs");
        if (ir_op(v->m, type) == OpTypeStruct && contains(v, type, HAS_BUILT_IN))
            require(v, is_decorated(v, type, DECORATION(Block)),
                    "a struct of built-ins must be decorated Block");
        if (v->rules->vulkan && is_staged && v->inst->op == OpVariable)
            check_stage_variable(v, &interface, is_input);
        else if (v->rules->vulkan)
            check_singleton(v, &interface, storage_class);
    }
    arena_release(v->arena, mark);
}
