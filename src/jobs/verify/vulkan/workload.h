/* What a device is asked to run, in Vulkan's terms and with no trace of a module.
 *
 * All inputs and outputs are ranges of one block of bytes, so a run maps one block to another.
 * Both sides of a comparison share a workload and differ in their programs. */
#ifndef SPVKIT_JOBS_VERIFY_VULKAN_WORKLOAD_H
#define SPVKIT_JOBS_VERIFY_VULKAN_WORKLOAD_H

#include "format/binary/binary.h"
#include "jobs/verify/vulkan/scalar.h"

enum {
    MAX_STAGES = 5,
    MAX_ATTACHMENTS = 8,
    MAX_STREAMS = 4,
    MAX_VIEWPORTS = 16,
    RESOURCE_ALIGNMENT = 256 /* the most that a device may ask of any buffer offset */
};

typedef enum ResourceKind {
    RESOURCE_BUFFER,
    RESOURCE_TEXEL_BUFFER,
    RESOURCE_IMAGE
} ResourceKind;

typedef struct ImageShape {
    VkImageViewType view_type;
    uint32_t width, height, depth, layers, levels, samples;
} ImageShape;

/* An image's bytes are its levels in order, each with its layers, tightly packed. A multisampled
 * image cannot be copied to, so it is one texel that every sample takes. */
typedef struct Resource {
    ResourceKind kind;
    uint32_t index;
    uint32_t offset, size;
    bool is_output;
    Format format;
    ImageShape shape;
    VkImageUsageFlags usage;
    VkFormatFeatureFlags2 format_features; /* that its use takes, beyond what `usage` implies */
    VkImageAspectFlags aspect; /* a stencil aspect belongs to the image of the resource before */
} Resource;

typedef struct SamplerState {
    bool is_nearest, compares, mirrors;
} SamplerState;

/* A binding's number is its index, in set 0. Its descriptors cycle through `resources`. */
typedef struct Binding {
    VkDescriptorType type;
    VkShaderStageFlags stages;
    uint32_t count, spare_count; /* the spare ones are the last, which no shader declares */
    VEC(Resource *) resources;
    SamplerState sampler;
} Binding;

typedef struct Attribute {
    uint32_t location;
    Resource *values; /* one texel of its format a vertex */
} Attribute;

typedef enum Launch {
    LAUNCH_COMPUTE,
    LAUNCH_VERTICES,
    LAUNCH_MESHES
} Launch;

typedef struct Workload {
    uint32_t size;
    VEC(Resource *) resources;
    VEC(Binding) bindings;
    Resource *push_constants;

    VkShaderStageFlags stages;
    Launch launch;
    uint32_t groups[3];
    uint32_t vertex_count, instance_count, first_vertex, first_instance;
    VkPrimitiveTopology topology;
    uint32_t patch_size;
    VEC(Attribute) attributes;
    Resource *streams[MAX_STREAMS]; /* for transform feedback */

    bool rasterizes, clamps_depth;
    uint32_t extent, layers, viewports;
    Resource *colors[MAX_ATTACHMENTS], *input_attachments[MAX_ATTACHMENTS], *depth, *stencil;
} Workload;

typedef struct ProgramStage {
    VkShaderStageFlagBits stage;
    VkPipelineShaderStageCreateFlags flags;
    Words code;
    const char *entry_name;
    VkSpecializationInfo specialization;
} ProgramStage;

typedef struct Program {
    ProgramStage stages[MAX_STAGES];
    uint32_t stage_count;
    VkColorComponentFlags write_masks[MAX_ATTACHMENTS];
} Program;

static inline VkExtent3D shape_extent(const ImageShape *shape, uint32_t level)
{
    return (VkExtent3D){MAX(shape->width >> level, 1), MAX(shape->height >> level, 1),
                        MAX(shape->depth >> level, 1)};
}

static inline uint32_t shape_texels(const ImageShape *shape, uint32_t level)
{
    VkExtent3D extent = shape_extent(shape, level);
    return extent.width * extent.height * extent.depth * shape->layers;
}

/* Up to the last one that is there. */
uint32_t attachment_count(Resource *const attachments[MAX_ATTACHMENTS]);

VkImageCreateInfo image_create_info(const Resource *resource);

#endif
