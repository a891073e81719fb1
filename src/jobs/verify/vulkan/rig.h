/* The Vulkan objects of one workload, on which any number of programs run. They are the device's
 * temporaries. */
#ifndef SPVKIT_JOBS_VERIFY_VULKAN_RIG_H
#define SPVKIT_JOBS_VERIFY_VULKAN_RIG_H

#include "jobs/verify/vulkan/device.h"
#include "jobs/verify/vulkan/workload.h"

typedef struct ResourceObjects {
    VkImage image;
    VkImageView image_view;
    VkBufferView buffer_view;
} ResourceObjects;

typedef struct Rig {
    Device *device;
    const Workload *workload;
    HostBuffer memory;
    ResourceObjects *objects; /* by Resource.index */
    VkDescriptorSet descriptors;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
} Rig;

/* Enough to compile programs. */
Rig *rig_create(Device *device, const Workload *workload);

/* The rest, which running them takes: memory, images and descriptors. */
void rig_allocate(Rig *rig);

/* In pipeline.c. A pipeline that the device made lately from the same things is used again. */
VkPipeline rig_compile(Rig *rig, const Program *program);

/* `before` and `after` hold `workload->size` bytes. */
void rig_run(Rig *rig, VkPipeline pipeline, const uint8_t *before, uint8_t *after);

/* In descriptors.c. */
void rig_lay_out(Rig *rig);
void rig_write_descriptors(Rig *rig);

/* In scene.c: fills in `device->scene` with triangles and boxes around the origin. */
void device_build_scene(Device *device);

#endif
