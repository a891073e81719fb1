#include "analysis/interface.h"

#include "analysis/layout.h"
#include "base/sparse.h"
#include "ir/ir.h"

/* What the decorations of one variable or member say. */
typedef struct Placement {
    uint32_t location, component, index, built_in, flags;
} Placement;

static const Placement undecorated = {.location = INTERFACE_NONE, .built_in = INTERFACE_NONE};

static void apply_decoration(Placement *placement, const DecorationView *view)
{
    uint32_t value = view->value_count ? MIN(view->values[0], INTERFACE_NONE - 1) : 0;
    switch (view->kind) {
    case DecorationLocation: placement->location = value; break;
    case DecorationComponent: placement->component = value; break;
    case DecorationIndex: placement->index = value; break;
    case DecorationBuiltIn: placement->built_in = value; break;
    case DecorationFlat: placement->flags |= SLOT_FLAT; break;
    case DecorationNoPerspective: placement->flags |= SLOT_NO_PERSPECTIVE; break;
    case DecorationCentroid: placement->flags |= SLOT_CENTROID; break;
    case DecorationSample: placement->flags |= SLOT_SAMPLE; break;
    case DecorationPerVertexKHR: placement->flags |= SLOT_PER_VERTEX; break;
    case DecorationPatch: placement->flags |= SLOT_PATCH; break;
    case DecorationPerPrimitiveEXT: placement->flags |= SLOT_PER_PRIMITIVE; break;
    case DecorationInvariant: placement->flags |= SLOT_INVARIANT; break;
    default: break;
    }
}

static Placement placement_of(const Module *m, Id target, uint32_t member)
{
    Placement placement = undecorated;
    if (member == IR_NO_MEMBER) {
        ir_foreach_own_decoration(m, target, view)
            apply_decoration(&placement, &view);
    } else {
        ir_foreach_decoration_of(m, target, view)
            if (view.member == member)
                apply_decoration(&placement, &view);
    }
    return placement;
}

bool interface_is_arrayed(const Module *m, uint32_t model, Id variable)
{
    Id type = ir_pointee_of(m, variable);
    if (!type_is_array(m, type))
        return false;
    Placement placement = placement_of(m, variable, IR_NO_MEMBER);
    bool is_input = ir_storage_of(m, variable) == StorageClassInput;
    if (placement.built_in == BuiltInTessLevelOuter || placement.built_in == BuiltInTessLevelInner)
        return false;
    /* An array of blocks has Patch on their members. */
    type = innermost_element(m, type);
    bool is_patch = (placement.flags | placement_of(m, type, 0).flags) & SLOT_PATCH;
    switch (model) {
    case ExecutionModelTessellationControl: return !is_patch;
    case ExecutionModelTessellationEvaluation: return is_input && !is_patch;
    case ExecutionModelGeometry: return is_input;
    case ExecutionModelFragment: return is_input && placement.flags & SLOT_PER_VERTEX;
    case ExecutionModelMeshEXT: return !is_input;
    case ExecutionModelMeshNV:
        return !is_input && !ir_has_decoration(m, variable, DecorationPerTaskNV);
    default: return false;
    }
}

Id interface_type(const Module *m, uint32_t model, Id variable)
{
    Id type = ir_pointee_of(m, variable);
    return interface_is_arrayed(m, model, variable) ? ir_element_type(m, type, 0) : type;
}

static uint64_t component_count(const Module *m, Id type)
{
    bool is_wide = ir_scalar_width(m, type) > 32 || ir_is_pointer_type(m, type);
    return (uint64_t)ir_lane_count(m, type) * (is_wide ? 2 : 1);
}

/* Every type counts for at least one, so that stopping past `most` bounds the work. */
static uint32_t count_locations(const Module *m, Id type, uint32_t most)
{
    const Inst *inst = ir_inst(m, type);
    uint64_t count = 0;
    if (inst->op == OpTypeStruct) {
        for (uint32_t i = 0; i < inst->count && count <= most; i++)
            count += count_locations(m, inst->args[i], most - (uint32_t)count);
    } else if (type_is_array(m, type) || inst->op == OpTypeMatrix) {
        count = MAX(type_default_length(m, type), 1);
        count *= count_locations(m, ir_element_type(m, type, 0), most);
    } else {
        count = (component_count(m, type) + LOCATION_COMPONENTS - 1) / LOCATION_COMPONENTS;
    }
    return (uint32_t)MIN(MAX(count, 1), most + 1);
}

uint32_t interface_location_count(const Module *m, Id type)
{
    return count_locations(m, type, INTERFACE_MOST_LOCATIONS);
}

typedef struct Walk {
    const Module *m;
    Arena *arena;
    SlotVec *slots;
    uint32_t location; /* the next one */
} Walk;

static void add_vector(Walk *walk, InterfaceSlot slot)
{
    uint32_t left = (uint32_t)component_count(walk->m, slot.type);
    while (left) {
        slot.location = walk->location;
        slot.component_count = MIN(left, LOCATION_COMPONENTS);
        vec_push(walk->arena, walk->slots, slot);
        left -= slot.component_count;
        slot.component = 0;
        if (walk->location < INTERFACE_NONE - 1)
            walk->location++;
    }
}

static bool add_placed(Walk *walk, InterfaceSlot slot, Placement placement);

/* `slot.type` is what to add; the rest of `slot` is what it inherits. */
static bool add_type(Walk *walk, InterfaceSlot slot)
{
    const Module *m = walk->m;
    Id type = slot.type;
    uint32_t length = type_default_length(m, type);
    switch (ir_op(m, type)) {
    case OpTypeStruct:
        for (uint32_t i = 0; i < length; i++) {
            InterfaceSlot part = slot;
            part.type = ir_element_type(m, type, i);
            part.member = slot.member == IR_NO_MEMBER ? i : slot.member;
            if (!add_placed(walk, part, placement_of(m, type, i)))
                return false;
        }
        return true;
    case OpTypeArray:
    case OpTypeMatrix:
        slot.type = ir_element_type(m, type, 0);
        for (uint32_t i = 0; i < length; i++)
            if (!add_type(walk, slot))
                return false;
        return length != 0;
    case OpTypeBool:
    case OpTypeInt:
    case OpTypeFloat:
    case OpTypeVector:
    case OpTypePointer: add_vector(walk, slot); return true;
    default: return false;
    }
}

static bool add_placed(Walk *walk, InterfaceSlot slot, Placement placement)
{
    slot.flags |= placement.flags;
    slot.component = placement.component;
    slot.index |= placement.index;
    if (placement.built_in != INTERFACE_NONE) {
        slot.built_in = placement.built_in;
        vec_push(walk->arena, walk->slots, slot);
        return true;
    }
    if (placement.location != INTERFACE_NONE)
        walk->location = placement.location;
    return add_type(walk, slot);
}

bool interface_add_slots(const Module *m, uint32_t model, Id variable, Arena *arena, SlotVec *slots)
{
    InterfaceSlot slot = {.variable = variable,
                          .member = IR_NO_MEMBER,
                          .type = interface_type(m, model, variable),
                          .built_in = INTERFACE_NONE,
                          .location = INTERFACE_NONE};
    Placement placement = placement_of(m, variable, IR_NO_MEMBER);
    if (placement.built_in == INTERFACE_NONE &&
        interface_location_count(m, slot.type) > INTERFACE_MOST_LOCATIONS)
        return false;
    return add_placed(&(Walk){m, arena, slots, INTERFACE_NONE}, slot, placement);
}

bool interface_slots(const Module *m, Id entry_point, uint32_t storage_class, Arena *arena,
                     SlotVec *slots)
{
    EntryPointView entry = ir_view_entry_point(m, entry_point);
    SparseMap seen = {.arena = arena}; /* before SPIR-V 1.4 one may be listed twice */
    bool is_whole = true;
    for (uint32_t i = 0; i < entry.interface_count; i++) {
        Id variable = entry.interface[i];
        if (ir_storage_of(m, variable) == storage_class && sparse_add(&seen, variable, 0))
            is_whole &= interface_add_slots(m, entry.model, variable, arena, slots);
    }
    return is_whole;
}
