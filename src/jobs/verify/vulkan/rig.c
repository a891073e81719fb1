#include "jobs/verify/vulkan/rig.h"

static VkBufferUsageFlags buffer_usage(const Workload *workload)
{
    VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    return usage | (workload->streams[0] ? VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT : 0);
}

static VkImageSubresourceRange whole_image(const Rig *rig, const Resource *resource)
{
    VkImageAspectFlags aspects = resource->aspect;
    if (resource == rig->workload->depth && rig->workload->stencil)
        aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
    return (VkImageSubresourceRange){aspects, 0, resource->shape.levels, 0, resource->shape.layers};
}

static void create_image(Rig *rig, const Resource *resource, ResourceObjects *objects)
{
    Device *device = rig->device;
    const VulkanFunctions *vk = &device->vk;
    VkImageCreateInfo info = image_create_info(resource);
    device_check(device, vk->vkCreateImage(device->handle, &info, NULL, &objects->image),
                 "make an image");
    device_own(device, objects->image, vk->vkDestroyImage);

    VkMemoryRequirements needs;
    vk->vkGetImageMemoryRequirements(device->handle, objects->image, &needs);
    VkDeviceMemory memory = device_allocate(device, &needs, false);
    device_check(device, vk->vkBindImageMemory(device->handle, objects->image, memory, 0),
                 "bind memory");

    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = objects->image,
                                  .viewType = resource->shape.view_type,
                                  .format = info.format,
                                  .subresourceRange = whole_image(rig, resource)};
    device_check(device, vk->vkCreateImageView(device->handle, &view, NULL, &objects->image_view),
                 "make an image view");
    device_own(device, objects->image_view, vk->vkDestroyImageView);
}

static void create_texel_buffer(Rig *rig, const Resource *resource, ResourceObjects *objects)
{
    Device *device = rig->device;
    VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = rig->memory.handle,
                                   .format = resource->format.vulkan,
                                   .offset = resource->offset,
                                   .range = resource->size};
    device_check(device,
                 device->vk.vkCreateBufferView(device->handle, &info, NULL, &objects->buffer_view),
                 "make a texel buffer");
    device_own(device, objects->buffer_view, device->vk.vkDestroyBufferView);
}

typedef struct Attachments {
    const Resource *images[2 * MAX_ATTACHMENTS + 1];
    uint32_t count;
    VkAttachmentReference colors[MAX_ATTACHMENTS], inputs[MAX_ATTACHMENTS], depth;
} Attachments;

static VkAttachmentReference attach(Attachments *all, const Resource *image)
{
    if (!image)
        return (VkAttachmentReference){VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
    all->images[all->count] = image;
    return (VkAttachmentReference){all->count++, VK_IMAGE_LAYOUT_GENERAL};
}

static Attachments list_attachments(const Workload *workload)
{
    Attachments all = {0};
    for (uint32_t i = 0; i < MAX_ATTACHMENTS; i++) {
        all.colors[i] = attach(&all, workload->colors[i]);
        all.inputs[i] = attach(&all, workload->input_attachments[i]);
    }
    all.depth = attach(&all, workload->depth);
    return all;
}

/* Attachments keep what was copied into them, which shows where nothing was drawn. */
static void create_render_pass(Rig *rig)
{
    Device *device = rig->device;
    const Workload *workload = rig->workload;
    Attachments all = list_attachments(workload);
    VkAttachmentDescription descriptions[COUNT_OF(all.images)];
    for (uint32_t i = 0; i < all.count; i++)
        descriptions[i] = (VkAttachmentDescription){.format = all.images[i]->format.vulkan,
                                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                                    .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                                    .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                    .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                                    .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                    .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                    .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.inputAttachmentCount =
                                        attachment_count(workload->input_attachments),
                                    .pInputAttachments = all.inputs,
                                    .colorAttachmentCount = attachment_count(workload->colors),
                                    .pColorAttachments = all.colors,
                                    .pDepthStencilAttachment = &all.depth};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = all.count,
                                   .pAttachments = descriptions,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    device_check(device,
                 device->vk.vkCreateRenderPass(device->handle, &pass, NULL, &rig->render_pass),
                 "make a render pass");
    device_own(device, rig->render_pass, device->vk.vkDestroyRenderPass);
}

static void create_framebuffer(Rig *rig)
{
    Device *device = rig->device;
    const Workload *workload = rig->workload;
    Attachments all = list_attachments(workload);
    VkImageView views[COUNT_OF(all.images)];
    for (uint32_t i = 0; i < all.count; i++)
        views[i] = rig->objects[all.images[i]->index].image_view;
    VkFramebufferCreateInfo frame = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = rig->render_pass,
                                     .attachmentCount = all.count,
                                     .pAttachments = views,
                                     .width = workload->extent,
                                     .height = workload->extent,
                                     .layers = workload->layers};
    device_check(device,
                 device->vk.vkCreateFramebuffer(device->handle, &frame, NULL, &rig->framebuffer),
                 "make a framebuffer");
    device_own(device, rig->framebuffer, device->vk.vkDestroyFramebuffer);
}

Rig *rig_create(Device *device, const Workload *workload)
{
    Rig *rig = arena_zeroed(&device->context->arena, Rig, 1);
    rig->device = device;
    rig->workload = workload;
    rig_lay_out(rig);
    if (workload->launch != LAUNCH_COMPUTE)
        create_render_pass(rig);
    return rig;
}

void rig_allocate(Rig *rig)
{
    const Workload *workload = rig->workload;
    Arena *arena = &rig->device->context->arena;
    rig->memory = device_buffer(rig->device, workload->size, buffer_usage(workload));
    rig->objects = arena_zeroed(arena, ResourceObjects, workload->resources.count);
    for (uint32_t i = 0; i < workload->resources.count; i++) {
        const Resource *resource = workload->resources.data[i];
        if (resource == workload->stencil)
            rig->objects[i] = rig->objects[workload->depth->index];
        else if (resource->kind == RESOURCE_IMAGE)
            create_image(rig, resource, &rig->objects[i]);
        else if (resource->kind == RESOURCE_TEXEL_BUFFER)
            create_texel_buffer(rig, resource, &rig->objects[i]);
    }
    rig_write_descriptors(rig);
    if (workload->launch != LAUNCH_COMPUTE)
        create_framebuffer(rig);
}

static void copy_image(const Rig *rig, const Resource *resource, bool to_image)
{
    const Device *device = rig->device;
    VkImage image = rig->objects[resource->index].image;
    uint32_t offset = resource->offset;
    for (uint32_t level = 0; level < resource->shape.levels; level++) {
        VkBufferImageCopy region = {
            .bufferOffset = offset,
            .imageSubresource = {resource->aspect, level, 0, resource->shape.layers},
            .imageExtent = shape_extent(&resource->shape, level)};
        if (to_image)
            device->vk.vkCmdCopyBufferToImage(device->commands, rig->memory.handle, image,
                                              VK_IMAGE_LAYOUT_GENERAL, 1, &region);
        else
            device->vk.vkCmdCopyImageToBuffer(device->commands, image, VK_IMAGE_LAYOUT_GENERAL,
                                              rig->memory.handle, 1, &region);
        offset += shape_texels(&resource->shape, level) * format_size(resource->format);
    }
}

static void upload_image(const Rig *rig, const Resource *resource)
{
    const Device *device = rig->device;
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = rig->objects[resource->index].image,
                                    .subresourceRange = whole_image(rig, resource)};
    if (resource != rig->workload->stencil)
        device->vk.vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                        VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
                                        &barrier);
    if (resource->shape.samples == 1) {
        copy_image(rig, resource, true);
        return;
    }
    VkClearColorValue color = {0};
    memcpy(&color, rig->memory.bytes + resource->offset, MIN(resource->size, sizeof color));
    device->vk.vkCmdClearColorImage(device->commands, barrier.image, VK_IMAGE_LAYOUT_GENERAL,
                                    &color, 1, &barrier.subresourceRange);
}

static void draw_vertices(const Rig *rig)
{
    const VulkanFunctions *vk = &rig->device->vk;
    VkCommandBuffer commands = rig->device->commands;
    const Workload *workload = rig->workload;
    for (uint32_t i = 0; i < workload->attributes.count; i++) {
        VkDeviceSize offset = workload->attributes.data[i].values->offset;
        vk->vkCmdBindVertexBuffers(commands, i, 1, &rig->memory.handle, &offset);
    }
    for (uint32_t i = 0; i < MAX_STREAMS; i++) {
        if (!workload->streams[i])
            continue;
        VkDeviceSize offset = workload->streams[i]->offset, size = workload->streams[i]->size;
        vk->vkCmdBindTransformFeedbackBuffersEXT(commands, i, 1, &rig->memory.handle, &offset,
                                                 &size);
    }
    if (workload->streams[0])
        vk->vkCmdBeginTransformFeedbackEXT(commands, 0, 0, NULL, NULL);
    vk->vkCmdDraw(commands, workload->vertex_count, workload->instance_count,
                  workload->first_vertex, workload->first_instance);
    if (workload->streams[0])
        vk->vkCmdEndTransformFeedbackEXT(commands, 0, 0, NULL, NULL);
}

static void launch(const Rig *rig, VkPipeline pipeline)
{
    const VulkanFunctions *vk = &rig->device->vk;
    VkCommandBuffer commands = rig->device->commands;
    const Workload *workload = rig->workload;
    const uint32_t *groups = workload->groups;
    VkPipelineBindPoint point = workload->launch == LAUNCH_COMPUTE
                                    ? VK_PIPELINE_BIND_POINT_COMPUTE
                                    : VK_PIPELINE_BIND_POINT_GRAPHICS;
    vk->vkCmdBindPipeline(commands, point, pipeline);
    vk->vkCmdBindDescriptorSets(commands, point, rig->layout, 0, 1, &rig->descriptors, 0, NULL);
    if (workload->push_constants)
        vk->vkCmdPushConstants(commands, rig->layout, workload->stages, 0,
                               workload->push_constants->size,
                               rig->memory.bytes + workload->push_constants->offset);
    if (workload->launch == LAUNCH_COMPUTE) {
        vk->vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
        return;
    }
    VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = rig->render_pass,
                                  .framebuffer = rig->framebuffer,
                                  .renderArea.extent = {workload->extent, workload->extent}};
    vk->vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    if (workload->launch == LAUNCH_MESHES)
        vk->vkCmdDrawMeshTasksEXT(commands, groups[0], groups[1], groups[2]);
    else
        draw_vertices(rig);
    vk->vkCmdEndRenderPass(commands);
}

void rig_run(Rig *rig, VkPipeline pipeline, const uint8_t *before, uint8_t *after)
{
    const Workload *workload = rig->workload;
    memcpy(rig->memory.bytes, before, workload->size);
    device_begin(rig->device);
    vec_foreach(Resource *, resource, &workload->resources)
        if ((*resource)->kind == RESOURCE_IMAGE)
            upload_image(rig, *resource);
    device_barrier(rig->device);
    launch(rig, pipeline);
    device_barrier(rig->device);
    vec_foreach(Resource *, resource, &workload->resources)
        if ((*resource)->kind == RESOURCE_IMAGE && (*resource)->is_output)
            copy_image(rig, *resource, false);
    device_submit(rig->device);
    memcpy(after, rig->memory.bytes, workload->size);
}
