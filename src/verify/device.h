/* A Vulkan device with every shader feature that it has switched on. */
#ifndef SPVKIT_VERIFY_DEVICE_H
#define SPVKIT_VERIFY_DEVICE_H

#include "support/context.h"
#include "support/vec.h"
#include "verify/vulkan.gen.h"

enum {
    /* More than one comparison uses, so none is evicted while it is needed. */
    KEPT_PIPELINES = 16
};

typedef void(VULKAN_CALL *Destructor)(VkDevice, uint64_t, const VkAllocationCallbacks *);

typedef struct DeviceObject {
    uint64_t handle;
    Destructor destroy;
} DeviceObject;

typedef struct KeptPipeline {
    uint64_t key;
    VkPipeline pipeline;
} KeptPipeline;

/* A device lasts as long as its process. */
typedef struct Device {
    Context *context;
    VulkanFunctions vk;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue;
    VkCommandBuffer commands;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceFeatures features;
    WordVec capabilities; /* of SPIR-V */
    bool is_lost;

    VEC(DeviceObject) temporaries;
    KeptPipeline pipelines[KEPT_PIPELINES]; /* the last used comes first */
    VkAccelerationStructureKHR scene;       /* built when first needed */
} Device;

/* `choice` is an index or part of a name; NULL takes the first device that will do. */
Device *device_open(Context *context, const char *choice);

bool device_has_capability(const Device *device, uint32_t capability);

/* Fails with SPK_UNSUPPORTED, saying that the device could not do `action`. */
void device_check(Device *device, VkResult result, const char *action);

/* Has the next device_collect destroy an object. */
void device_own(Device *device, uint64_t handle, Destructor destroy);
void device_collect(Device *device);

/* Memory for a temporary object. */
VkDeviceMemory device_allocate(Device *device, const VkMemoryRequirements *needs, bool for_buffer);

typedef struct HostBuffer {
    VkBuffer handle;
    uint8_t *bytes;
    VkDeviceAddress address; /* zero if the device has no such thing */
} HostBuffer;

/* A temporary buffer that the host can read and write. */
HostBuffer device_buffer(Device *device, VkDeviceSize size, VkBufferUsageFlags usage);

/* Between these, commands go to `device->commands`. The second waits until they have run. */
void device_begin(Device *device);
void device_submit(Device *device);

/* Orders all commands before it against all after it, and against the host. */
void device_barrier(Device *device);

#endif
