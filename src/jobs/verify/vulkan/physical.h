/* The chosen physical device: what it offers, and its limits. It lasts as long as its process. */
#ifndef SPVKIT_JOBS_VERIFY_VULKAN_PHYSICAL_H
#define SPVKIT_JOBS_VERIFY_VULKAN_PHYSICAL_H

#include "base/context.h"
#include "base/vec.h"
#include "jobs/verify/vulkan/features.h"

/* Those of an extension that the device lacks are zero. */
typedef struct Properties {
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceVulkan11Properties vulkan11;
    VkPhysicalDeviceVulkan12Properties vulkan12;
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh;
    VkPhysicalDeviceTransformFeedbackPropertiesEXT feedback;
    VkPhysicalDeviceAccelerationStructurePropertiesKHR scenes;
    VkPhysicalDeviceCooperativeMatrixPropertiesKHR matrices;
} Properties;

struct Physical {
    Context *context;
    VulkanFunctions vk;
    VkInstance instance;
    VkPhysicalDevice handle;
    const char *name;
    FeatureSet offered;
    Properties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VEC(VkCooperativeMatrixPropertiesKHR) matrix_shapes;
    uint32_t queue_family;
    bool can_draw, is_software;
};

/* `choice` is an index or part of a name, or NULL. Of those that match, a real GPU is preferred. */
Physical *physical_open(Context *context, const char *choice);

static inline bool physical_has(const Physical *physical, const char *feature)
{
    return features_have(&physical->offered, feature);
}

VkFormatProperties3 physical_format(const Physical *physical, VkFormat format);

/* Fails with SPK_UNSUPPORTED, saying that `who` needs something that the device lacks. */
NORETURN void physical_refuse(const Physical *physical, const char *who, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
