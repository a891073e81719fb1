/* The acceleration structure that ray queries see. It is built once for a device. */
#include "jobs/verify/vulkan/rig.h"

enum {
    TRIANGLES = 24,
    BOXES = 4,
    INSTANCES = 4,
    SCRATCH_ALIGNMENT = 256
};

/* VkAccelerationStructureInstanceKHR without its bit-fields, whose layout C leaves open. */
typedef struct Instance {
    float transform[3][4];
    uint32_t custom_index_and_mask, record_offset_and_flags;
    uint64_t structure;
} Instance;

static VkDeviceAddress upload(Device *device, const void *data, size_t size)
{
    HostBuffer buffer = device_buffer(
        device, size, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
    memcpy(buffer.bytes, data, size);
    return buffer.address;
}

static VkAccelerationStructureKHR build(Device *device, VkGeometryTypeKHR type,
                                        VkAccelerationStructureGeometryDataKHR data, uint32_t count)
{
    const VulkanFunctions *vk = &device->vk;
    VkAccelerationStructureGeometryKHR geometry = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = type,
        .geometry = data};
    VkAccelerationStructureBuildGeometryInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type == VK_GEOMETRY_TYPE_INSTANCES_KHR
                    ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1,
        .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    vk->vkGetAccelerationStructureBuildSizesKHR(
        device->handle, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);

    HostBuffer storage = device_buffer(device, sizes.accelerationStructureSize,
                                       VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
    VkAccelerationStructureCreateInfoKHR create = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = storage.handle,
        .size = sizes.accelerationStructureSize,
        .type = info.type};
    device_check(device,
                 vk->vkCreateAccelerationStructureKHR(device->handle, &create, NULL,
                                                      &info.dstAccelerationStructure),
                 "make an acceleration structure");
    device_own(device, info.dstAccelerationStructure, vk->vkDestroyAccelerationStructureKHR);

    HostBuffer scratch = device_buffer(device, sizes.buildScratchSize + SCRATCH_ALIGNMENT,
                                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    info.scratchData.deviceAddress =
        (scratch.address + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
    VkAccelerationStructureBuildRangeInfoKHR range = {.primitiveCount = count};
    const VkAccelerationStructureBuildRangeInfoKHR *ranges = &range;
    device_begin(device);
    vk->vkCmdBuildAccelerationStructuresKHR(device->commands, 1, &info, &ranges);
    device_submit(device);
    return info.dstAccelerationStructure;
}

static uint64_t address_of(const Device *device, VkAccelerationStructureKHR structure)
{
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = structure};
    return device->vk.vkGetAccelerationStructureDeviceAddressKHR(device->handle, &info);
}

/* Scattered over [-radius, radius]. */
static float coordinate(uint32_t index, float radius)
{
    return ((float)((index + 1) * (index + 7) * 0x9E3779B1u >> 16) / 32768 - 1) * radius;
}

static uint64_t build_triangles(Device *device)
{
    float vertices[TRIANGLES * 9];
    for (uint32_t i = 0; i < COUNT_OF(vertices); i++)
        vertices[i] = coordinate(i, 4);
    VkAccelerationStructureGeometryTrianglesDataKHR triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData.deviceAddress = upload(device, vertices, sizeof vertices),
        .vertexStride = 3 * sizeof(float),
        .maxVertex = TRIANGLES * 3 - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
    VkAccelerationStructureGeometryDataKHR data = {.triangles = triangles};
    return address_of(device, build(device, VK_GEOMETRY_TYPE_TRIANGLES_KHR, data, TRIANGLES));
}

static uint64_t build_boxes(Device *device)
{
    float corners[BOXES][2][3];
    for (uint32_t i = 0; i < BOXES * 3; i++) {
        corners[i / 3][0][i % 3] = coordinate(i, 2) - 1;
        corners[i / 3][1][i % 3] = coordinate(i, 2) + 1;
    }
    VkAccelerationStructureGeometryAabbsDataKHR boxes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
        .data.deviceAddress = upload(device, corners, sizeof corners),
        .stride = sizeof corners[0]};
    VkAccelerationStructureGeometryDataKHR data = {.aabbs = boxes};
    return address_of(device, build(device, VK_GEOMETRY_TYPE_AABBS_KHR, data, BOXES));
}

void device_build_scene(Device *device)
{
    if (device->scene)
        return;
    uint32_t temporaries = device->temporaries.count;
    uint64_t triangles = build_triangles(device), boxes = build_boxes(device);
    Instance instances[INSTANCES];
    for (uint32_t i = 0; i < INSTANCES; i++) {
        uint32_t flags = i % 2 ? 0 : VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR;
        instances[i] = (Instance){.custom_index_and_mask = (3 - i) | (0xFFu >> i) << 24,
                                  .record_offset_and_flags = i | flags << 24,
                                  .structure = i == INSTANCES - 1 ? boxes : triangles};
        for (uint32_t j = 0; j < 12; j++)
            instances[i].transform[j / 4][j % 4] =
                (float)(j / 4 == j % 4) + coordinate(i * 12 + j, 0.4f);
    }
    VkAccelerationStructureGeometryInstancesDataKHR top = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data.deviceAddress = upload(device, instances, sizeof instances)};
    VkAccelerationStructureGeometryDataKHR data = {.instances = top};
    device->scene = build(device, VK_GEOMETRY_TYPE_INSTANCES_KHR, data, INSTANCES);

    /* These last as long as the device. */
    device->scene_object_count = device->temporaries.count - temporaries;
    assert(device->scene_object_count <= MOST_SCENE_OBJECTS);
    memcpy(device->scene_objects, device->temporaries.data + temporaries,
           device->scene_object_count * sizeof(DeviceObject));
    device->temporaries.count = temporaries;
}
