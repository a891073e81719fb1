#include "jobs/verify/vulkan/device.h"

void device_check(Device *device, VkResult result, const char *action)
{
    if (result >= VK_SUCCESS)
        return;
    if (result == VK_ERROR_DEVICE_LOST) {
        device->is_lost = true;
        fail(device->context, SPK_UNSUPPORTED, "the device was lost");
    }
    fail(device->context, SPK_UNSUPPORTED, "the device could not %s (VkResult %d)", action,
         (int)result);
}

static void create_command_buffer(Device *device)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device->physical->queue_family};
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandBufferCount = 1};
    device_check(device,
                 device->vk.vkCreateCommandPool(device->handle, &pool, NULL, &info.commandPool),
                 "make a command pool");
    device->command_pool = info.commandPool;
    device_check(device,
                 device->vk.vkAllocateCommandBuffers(device->handle, &info, &device->commands),
                 "make a command buffer");
}

static void start(Device *device)
{
    uint32_t family = device->physical->queue_family;
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    features_enable(&device->enabled, &device->context->arena, &info);
    VkDevice handle;
    device->is_lost = true; /* unless all goes well */
    device_check(device, device->vk.vkCreateDevice(device->physical->handle, &info, NULL, &handle),
                 "start");
    device->handle = handle;
    device->vk.vkGetDeviceQueue(handle, family, 0, &device->queue);
    create_command_buffer(device);
    device->is_lost = false;
}

static void stop(Device *device)
{
    const VulkanFunctions *vk = &device->vk;
    for (uint32_t i = 0; i < KEPT_PIPELINES; i++)
        vk->vkDestroyPipeline(device->handle, device->pipelines[i].pipeline, NULL);
    memset(device->pipelines, 0, sizeof device->pipelines);
    while (device->scene_object_count) {
        DeviceObject object = device->scene_objects[--device->scene_object_count];
        object.destroy(device->handle, object.handle, NULL);
    }
    device->scene = 0;
    vk->vkDestroyCommandPool(device->handle, device->command_pool, NULL);
    vk->vkDestroyDevice(device->handle, NULL);
}

Device *device_open(Context *context, const char *choice)
{
    Device *device = arena_zeroed(&context->arena, Device, 1);
    device->context = context;
    device->physical = physical_open(context, choice);
    device->vk = device->physical->vk;
    return device;
}

void device_enable(Device *device, const FeatureSet *needed, const char *unwanted)
{
    assert(!device->temporaries.count);
    if (unwanted && features_have(&device->enabled, unwanted))
        device->enabled = (FeatureSet){0};
    if (!features_merge(&device->enabled, needed) && device->handle)
        return;
    if (device->handle)
        stop(device);
    start(device);
}

void device_own(Device *device, uint64_t handle, Destructor destroy)
{
    vec_push(&device->context->arena, &device->temporaries, (DeviceObject){handle, destroy});
}

void device_collect(Device *device)
{
    while (device->temporaries.count) {
        DeviceObject object = vec_pop(&device->temporaries);
        object.destroy(device->handle, object.handle, NULL);
    }
    /* The list's storage goes with the memory of the work that has ended. */
    memset(&device->temporaries, 0, sizeof device->temporaries);
}

static bool has_addresses(const Device *device)
{
    return features_have(&device->enabled, "bufferDeviceAddress");
}

/* The first type that has what is `preferred` too, or else the first that will do. */
static uint32_t choose_memory_type(Device *device, uint32_t allowed, VkMemoryPropertyFlags needed,
                                   VkMemoryPropertyFlags preferred)
{
    const VkPhysicalDeviceMemoryProperties *memory = &device->physical->memory;
    const VkMemoryPropertyFlags wishes[] = {needed | preferred, needed};
    for (size_t wish = 0; wish < COUNT_OF(wishes); wish++)
        for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
            if (allowed >> i & 1 && !(wishes[wish] & ~memory->memoryTypes[i].propertyFlags))
                return i;
    fail(device->context, SPK_UNSUPPORTED, "%s compiled the shaders, but has no memory to run them",
         device->physical->name);
}

VkDeviceMemory device_allocate(Device *device, const VkMemoryRequirements *needs, bool for_buffer)
{
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t type = choose_memory_type(device, needs->memoryTypeBits, for_buffer ? mappable : 0,
                                       for_buffer ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                                  : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = for_buffer && has_addresses(device) ? &addressed : NULL,
                                 .allocationSize = needs->size,
                                 .memoryTypeIndex = type};
    VkDeviceMemory memory;
    device_check(device, device->vk.vkAllocateMemory(device->handle, &info, NULL, &memory),
                 "allocate memory");
    device_own(device, memory, device->vk.vkFreeMemory);
    return memory;
}

HostBuffer device_buffer(Device *device, VkDeviceSize size, VkBufferUsageFlags usage)
{
    const VulkanFunctions *vk = &device->vk;
    if (has_addresses(device))
        usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    HostBuffer buffer = {0};
    device_check(device, vk->vkCreateBuffer(device->handle, &info, NULL, &buffer.handle),
                 "make a buffer");
    device_own(device, buffer.handle, vk->vkDestroyBuffer);

    VkMemoryRequirements needs;
    vk->vkGetBufferMemoryRequirements(device->handle, buffer.handle, &needs);
    VkDeviceMemory memory = device_allocate(device, &needs, true);
    device_check(device, vk->vkBindBufferMemory(device->handle, buffer.handle, memory, 0),
                 "bind memory");
    void *bytes;
    device_check(device, vk->vkMapMemory(device->handle, memory, 0, size, 0, &bytes), "map memory");
    buffer.bytes = bytes;

    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = buffer.handle};
    if (has_addresses(device))
        buffer.address = vk->vkGetBufferDeviceAddress(device->handle, &address);
    return buffer;
}

void device_begin(Device *device)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    device_check(device, device->vk.vkBeginCommandBuffer(device->commands, &info),
                 "record commands");
}

void device_barrier(Device *device)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                VK_ACCESS_MEMORY_WRITE_BIT |
                                                VK_ACCESS_HOST_READ_BIT};
    device->vk.vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                    0, 1, &barrier, 0, NULL, 0, NULL);
}

void device_submit(Device *device)
{
    device_barrier(device);
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &device->commands};
    device_check(device, device->vk.vkEndCommandBuffer(device->commands), "record commands");
    device_check(device, device->vk.vkQueueSubmit(device->queue, 1, &info, 0), "take commands");
    device_check(device, device->vk.vkQueueWaitIdle(device->queue), "finish");
}
