/* A rig's descriptor set and pipeline layout. */
#include "jobs/verify/vulkan/rig.h"

static VkSampler create_sampler(Device *device, SamplerState state)
{
    VkFilter filter = state.is_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    /* Neither mode has an edge beyond which a wrong coordinate would go unseen. */
    VkSamplerAddressMode mode =
        state.mirrors ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .mipmapMode = state.is_nearest ? VK_SAMPLER_MIPMAP_MODE_NEAREST
                                                               : VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                .addressModeU = mode,
                                .addressModeV = mode,
                                .addressModeW = mode,
                                .compareEnable = state.compares,
                                .compareOp = VK_COMPARE_OP_LESS,
                                .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler;
    device_check(device, device->vk.vkCreateSampler(device->handle, &info, NULL, &sampler),
                 "make a sampler");
    device_own(device, sampler, device->vk.vkDestroySampler);
    return sampler;
}

static void write_descriptor(const Rig *rig, uint32_t number, uint32_t element)
{
    Device *device = rig->device;
    const Binding *binding = &rig->workload->bindings.data[number];
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {.buffer = rig->memory.handle};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = rig->descriptors,
                                  .dstBinding = number,
                                  .dstArrayElement = element,
                                  .descriptorCount = 1,
                                  .descriptorType = binding->type,
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer};
    if (binding->resources.count) {
        const Resource *resource = binding->resources.data[element % binding->resources.count];
        image.imageView = rig->objects[resource->index].image_view;
        write.pTexelBufferView = &rig->objects[resource->index].buffer_view;
        buffer.offset = resource->offset;
        buffer.range = resource->size;
    }
    if (binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
        buffer.range = MIN(buffer.range, device->physical->properties.limits.maxUniformBufferRange);
    if (binding->type == VK_DESCRIPTOR_TYPE_SAMPLER ||
        binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
        SamplerState state = binding->sampler;
        state.mirrors = state.mirrors != (element % 2 == 1);
        image.sampler = create_sampler(device, state);
    }
    VkWriteDescriptorSetAccelerationStructureKHR scene = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
        .accelerationStructureCount = 1,
        .pAccelerationStructures = &device->scene};
    if (binding->type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
        device_build_scene(device);
        write.pNext = &scene;
    }
    device->vk.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

static VkDescriptorSetLayout create_set_layout(Device *device, const Workload *workload)
{
    uint32_t count = workload->bindings.count;
    VkDescriptorSetLayoutBinding *bindings =
        arena_array(&device->context->arena, VkDescriptorSetLayoutBinding, count);
    for (uint32_t i = 0; i < count; i++) {
        const Binding *binding = &workload->bindings.data[i];
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, binding->type, binding->count, binding->stages, NULL};
    }
    VkDescriptorSetLayoutCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = count,
                                            .pBindings = bindings};
    VkDescriptorSetLayout layout;
    device_check(device,
                 device->vk.vkCreateDescriptorSetLayout(device->handle, &info, NULL, &layout),
                 "lay out the descriptors");
    device_own(device, layout, device->vk.vkDestroyDescriptorSetLayout);
    return layout;
}

void rig_write_descriptors(Rig *rig)
{
    Device *device = rig->device;
    const VulkanFunctions *vk = &device->vk;
    const Binding *bindings = rig->workload->bindings.data;
    uint32_t count = rig->workload->bindings.count;
    VkDescriptorPoolSize *sizes = arena_array(&device->context->arena, VkDescriptorPoolSize, count);
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = (VkDescriptorPoolSize){bindings[i].type, bindings[i].count};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = count,
                                       .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &rig->set_layout};
    device_check(device,
                 vk->vkCreateDescriptorPool(device->handle, &pool, NULL, &set.descriptorPool),
                 "make a descriptor pool");
    device_own(device, set.descriptorPool, vk->vkDestroyDescriptorPool);
    device_check(device, vk->vkAllocateDescriptorSets(device->handle, &set, &rig->descriptors),
                 "allocate descriptors");
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t element = 0; element < bindings[i].count; element++)
            write_descriptor(rig, i, element);
}

void rig_lay_out(Rig *rig)
{
    Device *device = rig->device;
    const Resource *constants = rig->workload->push_constants;
    VkPushConstantRange range = {rig->workload->stages, 0, constants ? constants->size : 0};
    rig->set_layout = create_set_layout(device, rig->workload);
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &rig->set_layout,
                                       .pushConstantRangeCount = constants != NULL,
                                       .pPushConstantRanges = &range};
    device_check(device,
                 device->vk.vkCreatePipelineLayout(device->handle, &info, NULL, &rig->layout),
                 "lay out the pipeline");
    device_own(device, rig->layout, device->vk.vkDestroyPipelineLayout);
}
