/* A Vulkan device with the features that the modules so far have needed, and its objects. */
#ifndef SPVKIT_JOBS_VERIFY_VULKAN_DEVICE_H
#define SPVKIT_JOBS_VERIFY_VULKAN_DEVICE_H

#include "jobs/verify/vulkan/physical.h"

enum {
    /* More than one comparison uses, so none is evicted while it is needed. */
    KEPT_PIPELINES = 24,
    MOST_SCENE_OBJECTS = 32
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

typedef struct Device {
    Context *context;
    const Physical *physical;
    VulkanFunctions vk;
    FeatureSet enabled;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    bool is_lost;

    VEC(DeviceObject) temporaries;
    KeptPipeline pipelines[KEPT_PIPELINES]; /* the last used comes first */
    VkAccelerationStructureKHR scene;       /* built when first needed */
    DeviceObject scene_objects[MOST_SCENE_OBJECTS];
    uint32_t scene_object_count;
} Device;

/* Takes `choice` as physical_open does. Nothing can be made on it before device_enable. */
Device *device_open(Context *context, const char *choice);

/* Starts the device anew only if it has not enabled all that is `needed`, or has enabled what is
 * `unwanted`, which may be NULL. There must be no temporaries. */
void device_enable(Device *device, const FeatureSet *needed, const char *unwanted);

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
