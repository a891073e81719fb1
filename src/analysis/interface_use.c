#include "analysis/interface_use.h"

#include "analysis/layout.h"
#include "analysis/pointer_flow.h"
#include "ir/ir.h"

/* A pointer into the variable. */
typedef struct Reach {
    Id pointer;
    Id type; /* zero once further indices cannot narrow the slots */
    SlotRange slots;
    bool lacks_vertex; /* the next index chooses a vertex or primitive */
} Reach;

static uint32_t member_slot_count(const Module *m, Id type, uint32_t member)
{
    return ir_find_decoration(m, type, member, DecorationBuiltIn)
               ? 1
               : interface_location_count(m, ir_element_type(m, type, member));
}

static void narrow(const Module *m, Reach *reach, Id index_id)
{
    Id type = reach->type;
    uint32_t index, op = ir_op(m, type);
    if (reach->lacks_vertex) {
        reach->lacks_vertex = false;
        return;
    }
    reach->type = 0;
    if ((op != OpTypeStruct && op != OpTypeArray && op != OpTypeMatrix) ||
        !ir_const_index(m, index_id, &index) || index >= ir_element_count(m, type))
        return;
    uint32_t first = reach->slots.first, count;
    if (op == OpTypeStruct) {
        for (uint32_t i = 0; i < index; i++)
            first += member_slot_count(m, type, i);
        count = member_slot_count(m, type, index);
    } else {
        count = interface_location_count(m, ir_element_type(m, type, 0));
        first += index * count;
    }
    if (first + count > reach->slots.end)
        return;
    reach->slots = (SlotRange){first, first + count};
    reach->type = count > 1 ? ir_element_type(m, type, index) : 0;
}

/* Slots are counted by locations, which does not hold for an empty struct, nor for built-ins below
 * the variable's own members. */
static bool slots_can_be_counted(const Module *m, Id type, uint32_t slot_count)
{
    if (ir_op(m, type) != OpTypeStruct)
        return slot_count > 1 && interface_location_count(m, type) == slot_count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir_element_count(m, type); i++)
        count += member_slot_count(m, type, i);
    return count == slot_count;
}

InterfaceUse interface_use(const Module *m, const Uses *uses, uint32_t model, Id variable,
                           Arena *arena)
{
    InterfaceUse result = {0};
    result.is_whole = interface_add_slots(m, model, variable, arena, &result.slots);
    uint32_t count = result.slots.count;
    result.is_read = arena_zeroed(arena, bool, count + 1);
    if (ir_is_pinned(m, variable))
        memset(result.is_read, true, count);

    Id type = interface_type(m, model, variable);
    VEC(Reach) work = {0};
    vec_push(arena, &work,
             (Reach){variable,
                     result.is_whole && slots_can_be_counted(m, type, count) ? type : 0,
                     {0, count},
                     interface_is_arrayed(m, model, variable)});
    while (work.count) {
        Reach reach = vec_pop(&work);
        uses_foreach(uses, reach.pointer, use) {
            const Inst *user = ir_inst(m, use->user);
            if (user->op == OpEntryPoint)
                continue;
            uint32_t fate = pointer_fate(m, use->user, use->index);
            if (fate == POINTER_DERIVED && use->index == OPERAND_INDEX(ChainOperands, base)) {
                Reach part = reach;
                part.pointer = use->user;
                ir_foreach_index(user, index)
                    narrow(m, &part, *index);
                vec_push(arena, &work, part);
            } else if (fate == POINTER_WRITTEN) {
                vec_push(arena, &result.writes, (InterfaceWrite){use->user, reach.slots});
            } else if (fate != POINTER_DESCRIBED) {
                memset(result.is_read + reach.slots.first, true,
                       reach.slots.end - reach.slots.first);
            }
        }
    }
    return result;
}

uint32_t interface_model(const Module *m, const Uses *uses, Id variable)
{
    uint32_t model = INTERFACE_NONE;
    uses_foreach(uses, variable, use) {
        if (ir_op(m, use->user) != OpEntryPoint)
            continue;
        uint32_t other = ir_view_entry_point(m, use->user).model;
        if (model != INTERFACE_NONE && model != other)
            return INTERFACE_NONE;
        model = other;
    }
    return model;
}

bool interface_is_captured(const Module *m, Id variable)
{
    if (ir_storage_of(m, variable) != StorageClassOutput ||
        !ir_find_execution_mode(m, 0, ExecutionModeXfb))
        return false;
    ir_foreach_decoration_of(m, innermost_element(m, ir_pointee_of(m, variable)), view)
        if (view.kind == DecorationOffset)
            return true;
    return ir_has_decoration(m, variable, DecorationOffset);
}
