/* Whether the device can use each image, texel buffer and attribute as a plan does. */
#include "jobs/verify/plan/plan.h"

static const struct {
    VkFormatFeatureFlags2 features;
    const char *name;
} uses[] = {
    {VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT |
         VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT,
     "atomics"},
    {VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT, "reads that name no format"},
    {VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT, "writes that name no format"},
    {VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT, "depth comparisons"},
    {VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT | VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT,
     "a texel buffer"},
    {VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT, "a vertex buffer"}};

static void check_features(const Plan *plan, const Resource *resource,
                           VkFormatFeatureFlags2 missing)
{
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (missing & uses[i].features)
            physical_refuse(plan->physical, plan_meaning(plan, resource)->label,
                            "%s in VkFormat %d", uses[i].name, (int)resource->format.vulkan);
}

static void check_image(Plan *plan, const Resource *image)
{
    const Physical *physical = plan->physical;
    VkImageCreateInfo info = image_create_info(image);
    VkImageFormatProperties most;
    if (physical->vk.vkGetPhysicalDeviceImageFormatProperties(
            physical->handle, info.format, info.imageType, info.tiling, info.usage, info.flags,
            &most) != VK_SUCCESS ||
        !(most.sampleCounts & (VkSampleCountFlags)info.samples))
        physical_refuse(physical, plan_meaning(plan, image)->label,
                        "an image of its kind in VkFormat %d", (int)info.format);
    VkFormatFeatureFlags2 offered = physical_format(physical, info.format).optimalTilingFeatures;
    check_features(plan, image, image->format_features & ~offered);

    /* Any sampler may meet this image. */
    if (image->usage & VK_IMAGE_USAGE_SAMPLED_BIT && scalar_is_real(image->format.scalar) &&
        !(offered & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        vec_foreach(Binding, binding, &plan->workload.bindings)
            binding->sampler.is_nearest = true;
}

static void check_buffer(const Plan *plan, const Resource *buffer, VkFormatFeatureFlags2 needed)
{
    VkFormatProperties3 offered = physical_format(plan->physical, buffer->format.vulkan);
    check_features(plan, buffer, (needed | buffer->format_features) & ~offered.bufferFeatures);
}

void plan_check_formats(Plan *plan)
{
    vec_foreach(Resource *, each, &plan->workload.resources) {
        if ((*each)->kind == RESOURCE_IMAGE)
            check_image(plan, *each);
        else if ((*each)->kind == RESOURCE_TEXEL_BUFFER)
            check_buffer(plan, *each,
                         VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT |
                             VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT);
    }
    vec_foreach(const Attribute, attribute, &plan->workload.attributes)
        check_buffer(plan, attribute->values, VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT);
}
