#include "passes/legalize/holders.h"

bool type_is_resource(const Module *m, Id type)
{
    if (ir_op(m, type) != OpTypePointer)
        return type_is_handle(m, type);
    Id element = innermost_element(m, ir_pointee_type(m, type));
    uint32_t storage = ir_as_pointer_type(m, type)->storage;
    if (storage == StorageClassUniformConstant)
        return type_is_handle(m, element);
    bool is_buffer =
        storage == StorageClassUniform ||
        (storage == StorageClassStorageBuffer && !ir_has_capability(m, CapabilityVariablePointers));
    return is_buffer && (ir_has_decoration(m, element, DecorationBlock) ||
                         ir_has_decoration(m, element, DecorationBufferBlock));
}

IndexMap count_held_resources(const Module *m, Arena *arena)
{
    IndexMap held = {.arena = arena};
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        uint64_t count = 0;
        if (inst->op == OpTypeStruct) {
            ir_foreach_id(inst, member)
                count += map_get(&held, *member);
        } else if (inst->op == OpTypeArray) {
            uint64_t length = ir_element_count(m, id);
            count = map_get(&held, as_array_type(inst)->element) * (length ? length : UINT32_MAX);
        } else {
            count = type_is_resource(m, id);
        }
        if (count)
            map_set(&held, id, (uint32_t)MIN(count, MOST_HELD + 1u));
    }
    return held;
}
