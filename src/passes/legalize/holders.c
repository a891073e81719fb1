#include "passes/legalize/holders.h"

#include "analysis/resources.h"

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

bool derives_resource(const Module *m, const Inst *inst)
{
    return op_is_access_chain(inst->op) || inst->op == OpImageTexelPointer ||
           inst->op == OpSampledImage || inst->op == OpImage || inst->op == OpCopyObject ||
           (ir_loads_handle(m, inst) && type_is_handle(m, inst->type));
}

void require_indexing(Module *m, Id variable, bool non_uniform)
{
    static const Capability needs[DESCRIPTOR_OTHER + 1][2] = {
#define NEEDS(kind)                                                                                \
    {Capability##kind##ArrayDynamicIndexing, Capability##kind##ArrayNonUniformIndexing}
        [DESCRIPTOR_SAMPLER] = NEEDS(SampledImage),
        [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = NEEDS(SampledImage),
        [DESCRIPTOR_SAMPLED_IMAGE] = NEEDS(SampledImage),
        [DESCRIPTOR_STORAGE_IMAGE] = NEEDS(StorageImage),
        [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = NEEDS(UniformTexelBuffer),
        [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = NEEDS(StorageTexelBuffer),
        [DESCRIPTOR_UNIFORM_BUFFER] = NEEDS(UniformBuffer),
        [DESCRIPTOR_STORAGE_BUFFER] = NEEDS(StorageBuffer),
        [DESCRIPTOR_INPUT_ATTACHMENT] = NEEDS(InputAttachment),
#undef NEEDS
    };
    Descriptor descriptor;
    if (non_uniform)
        ir_require(m, CapabilityShaderNonUniform);
    if (descriptor_view(m, variable, &descriptor) && needs[descriptor.kind][non_uniform])
        ir_require(m, needs[descriptor.kind][non_uniform]);
}
