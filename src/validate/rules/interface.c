/* What an entry point lists: storage classes, locations and interpolation. */
#include "analysis/interface.h"
#include "validate/rules/rules.h"

enum {
    STREAMS = 4 /* the most that a device has */
};

/* What the inputs, or the outputs, have taken so far. */
typedef struct Taken {
    BitSet components, built_ins;
} Taken;

typedef struct Interface {
    const Entry *entry;
    Taken inputs, outputs;
    BitSet tile_locations;
    bool has_built_in_block[2];                             /* among the outputs, and the inputs */
    uint32_t shared_blocks, unaliased_blocks, other_shared; /* Workgroup variables */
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
        if (table[i].storage_class != storage_class || (*table[i].vuid && !v->rules->vulkan))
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
        require(v, !contains(v, type, HAS_LOCATION),
                "only a block's members can have a Location" VUID("Location-04918"));
        return;
    }
    ir_foreach_id(ir_inst(v->m, type), member)
        require(v, !contains(v, *member, HAS_LOCATION),
                "only a block's own members can have a Location" VUID("Location-04918"));
    if (has_location) {
        require(v, !(struct_note(v, type)->of_any_member & DECORATION(Location)),
                "a variable and its members cannot both have a Location" VUID("Location-04918"));
    } else {
        for (uint32_t i = 0; i < ir_inst(v->m, type)->count; i++)
            require(v, struct_note(v, type)->members[i] & DECORATION(Location),
                    "the variable, or else member %u, needs a Location" VUID("Location-04919"), i);
    }
}

static void take_slot(Validator *v, Taken *taken, const InterfaceSlot *slot, uint32_t stream,
                      bool is_input)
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
    /* Streams, patches and the second source of blending have locations of their own. */
    uint32_t row =
        slot->location * STREAMS + (slot->index || slot->flags & SLOT_PATCH ? 1 : stream);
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
        require(v, !ir_has_decoration(v->m, v->id, DecorationPerVertexKHR),
                "PerVertexKHR is for fragment shaders" VUID("PerVertexKHR-06777"));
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
    uint32_t stream = 0;
    ir_decoration_value(v->m, v->id, IR_NO_MEMBER, DecorationStream, &stream);
    if (stream >= STREAMS)
        return;
    interface->slots.count = 0;
    interface_add_slots(v->m, entry->view.model, v->id, v->arena, &interface->slots);
    /* However short a specialized array gets, it keeps its start. */
    if (contains(v, whole, HAS_SPECIALIZED_ARRAY))
        interface->slots.count = MIN(interface->slots.count, 1);
    vec_foreach(const InterfaceSlot, slot, &interface->slots)
        take_slot(v, is_input ? &interface->inputs : &interface->outputs, slot, stream, is_input);
}

static void check_feedback(Validator *v, Id type)
{
    Decorations own = note_of(v, v->id)->decorations;
    Decorations members =
        ir_op(v->m, type) == OpTypeStruct ? struct_note(v, type)->of_any_member : 0;
    if (members & DECORATION(Offset) && is_strict(v))
        need_capability(v, CapabilityTransformFeedback, "an Offset on a member of an output");
    if ((own | members) & DECORATION(Offset) && v->rules->vulkan &&
        has_capability(v, CapabilityTransformFeedback))
        advise(v,
               (own | members) & DECORATION(XfbBuffer) && (own | members) & DECORATION(XfbStride),
               "an output that is captured needs XfbBuffer and XfbStride" VUID("Offset-04716"));
}

static void check_tile_location(Validator *v, Interface *interface)
{
    uint32_t location;
    if (require(v, ir_decoration_value(v->m, v->id, IR_NO_MEMBER, DecorationLocation, &location),
                "a tile image needs a Location" VUID("TileImageEXT-08723")))
        require(v,
                location >= INTERFACE_MOST_LOCATIONS ||
                    bitset_add(&interface->tile_locations, location),
                "another tile image has this Location" VUID("TileImageEXT-08723"));
}

/* Blocks in Workgroup all lie at the same place. */
static void check_shared_variable(Validator *v, Interface *interface, Id type)
{
    bool is_block = is_decorated(v, type, DECORATION(Block));
    interface->shared_blocks += is_block;
    interface->unaliased_blocks += is_block && !is_decorated(v, v->id, DECORATION(Aliased));
    interface->other_shared += !is_block;
    if (is_block)
        need_capability(v, CapabilityWorkgroupMemoryExplicitLayoutKHR, "a block in Workgroup");
    require(v, is_block || v->inst->op == OpVariable || !has_capability(v, CapabilityShader),
            "an untyped Workgroup variable must be a struct that is decorated Block");
    if (has_capability(v, CapabilityUntypedPointersKHR))
        return;
    require(v, !interface->shared_blocks || !interface->other_shared,
            "either all or none of an entry point's Workgroup variables must be blocks");
    require(v, interface->shared_blocks < 2 || !interface->unaliased_blocks,
            "several blocks in Workgroup must all be decorated Aliased");
}

static void check_built_in_block(Validator *v, Interface *interface, Id type, bool is_input)
{
    require(v, is_decorated(v, type, DECORATION(Block)),
            "a struct of built-ins must be decorated Block");
    require(v, !interface->has_built_in_block[is_input],
            "an entry point can have only one block of built-ins in %s",
            storage_name(v->inst->args[0]));
    interface->has_built_in_block[is_input] = true;
}

void check_interface(Validator *v, const Entry *entry)
{
    ArenaMark mark = arena_mark(v->arena);
    const BitSet none = {{.arena = v->arena}};
    Interface interface = {
        .entry = entry, .tile_locations = none, .inputs = {none, none}, .outputs = {none, none}};
    for (uint32_t i = 0; i < entry->view.interface_count; i++) {
        Id variable = entry->view.interface[i];
        uint32_t storage_class = validator_enter(v, variable)->args[0];
        bool is_input = storage_class == StorageClassInput;
        bool is_staged = is_input || storage_class == StorageClassOutput;
        if (note_of(v, variable)->last_user == entry->id) {
            require(v,
                    !is_at_least(v, 4) &&
                        !(v->rules->vulkan && is_decorated(v, variable, DECORATION(BuiltIn))),
                    "'%s' lists this variable twice", entry->view.name);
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
            check_built_in_block(v, &interface, type, is_input);
        /* There, offsets lay out what a task hands on. */
        if (storage_class == StorageClassOutput && entry->stage != STAGE_TASK_NV)
            check_feedback(v, type);
        if (storage_class == StorageClassWorkgroup)
            check_shared_variable(v, &interface, type);
        else if (storage_class == StorageClassTileImageEXT && v->rules->vulkan)
            check_tile_location(v, &interface);
        else if (v->rules->vulkan && is_staged && v->inst->op == OpVariable)
            check_stage_variable(v, &interface, is_input);
        else if (!is_staged)
            check_singleton(v, &interface, storage_class);
    }
    arena_release(v->arena, mark);
}
