#include "jobs/verify/vulkan/workload.h"

uint32_t attachment_count(Resource *const attachments[MAX_ATTACHMENTS])
{
    uint32_t count = MAX_ATTACHMENTS;
    while (count && !attachments[count - 1])
        count--;
    return count;
}

VkImageCreateInfo image_create_info(const Resource *resource)
{
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = resource->format.vulkan,
                              .extent = shape_extent(&resource->shape, 0),
                              .mipLevels = resource->shape.levels,
                              .arrayLayers = resource->shape.layers,
                              .samples = (VkSampleCountFlagBits)resource->shape.samples,
                              .usage = resource->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    switch (resource->shape.view_type) {
    case VK_IMAGE_VIEW_TYPE_1D:
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: info.imageType = VK_IMAGE_TYPE_1D; break;
    case VK_IMAGE_VIEW_TYPE_3D: info.imageType = VK_IMAGE_TYPE_3D; break;
    case VK_IMAGE_VIEW_TYPE_CUBE:
    case VK_IMAGE_VIEW_TYPE_CUBE_ARRAY: info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT; break;
    default: break;
    }
    return info;
}
