/* Compiling programs, which is nearly all that a comparison costs. */
#include "jobs/verify/vulkan/rig.h"

static uint64_t key_words(uint64_t key, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        key = scramble(key ^ words[i]);
    return key + count;
}

static uint64_t key_bytes(uint64_t key, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size; i++)
        key = scramble(key ^ bytes[i]);
    return key + size;
}

static uint32_t format_number(const Resource *resource)
{
    return resource ? (uint32_t)resource->format.vulkan : 0;
}

/* A hash of everything that a pipeline is made from. */
static uint64_t pipeline_key(const Workload *workload, const Program *program)
{
    uint64_t key =
        key_words(1, WORDS((uint32_t)workload->topology, workload->patch_size, workload->rasterizes,
                           workload->extent, workload->viewports, format_number(workload->depth),
                           workload->push_constants ? workload->push_constants->size : 0));
    vec_foreach(const Binding, binding, &workload->bindings)
        key = key_words(key, WORDS((uint32_t)binding->type, binding->count, binding->stages));
    for (uint32_t i = 0; i < MAX_ATTACHMENTS; i++)
        key = key_words(key, WORDS(format_number(workload->colors[i]), program->write_masks[i],
                                   format_number(workload->input_attachments[i])));
    vec_foreach(const Attribute, attribute, &workload->attributes)
        key = key_words(key, WORDS(attribute->location, format_number(attribute->values)));
    for (uint32_t i = 0; i < program->stage_count; i++) {
        const ProgramStage *stage = &program->stages[i];
        const VkSpecializationInfo *values = &stage->specialization;
        key = key_words(key, WORDS((uint32_t)stage->stage));
        key = key_words(key, stage->code.data, stage->code.count);
        key = key_bytes(key, stage->entry_name, strlen(stage->entry_name));
        key = key_bytes(key, values->pMapEntries,
                        values->mapEntryCount * sizeof *values->pMapEntries);
        key = key_bytes(key, values->pData, values->dataSize);
    }
    return key;
}

static VkPipelineShaderStageCreateInfo create_stage(Device *device, const ProgramStage *stage)
{
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = stage->code.count * sizeof *stage->code.data,
                                     .pCode = stage->code.data};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .flags = stage->flags,
                                            .stage = stage->stage,
                                            .pName = stage->entry_name,
                                            .pSpecializationInfo = &stage->specialization};
    device_check(device, device->vk.vkCreateShaderModule(device->handle, &code, NULL, &info.module),
                 "take the shader");
    device_own(device, info.module, device->vk.vkDestroyShaderModule);
    return info;
}

static VkPipelineVertexInputStateCreateInfo describe_attributes(const Rig *rig)
{
    Arena *arena = &rig->device->context->arena;
    uint32_t count = rig->workload->attributes.count;
    VkVertexInputBindingDescription *bindings =
        arena_array(arena, VkVertexInputBindingDescription, count);
    VkVertexInputAttributeDescription *attributes =
        arena_array(arena, VkVertexInputAttributeDescription, count);
    for (uint32_t i = 0; i < count; i++) {
        const Attribute *attribute = &rig->workload->attributes.data[i];
        Format format = attribute->values->format;
        bindings[i] =
            (VkVertexInputBindingDescription){.binding = i, .stride = format_size(format)};
        attributes[i] =
            (VkVertexInputAttributeDescription){attribute->location, i, format.vulkan, 0};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = bindings,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = attributes};
}

/* Each viewport is a little narrower than the last, so that the choice of one shows. */
static VkPipelineViewportStateCreateInfo describe_viewports(const Rig *rig)
{
    Arena *arena = &rig->device->context->arena;
    uint32_t count = rig->workload->viewports, extent = rig->workload->extent;
    VkViewport *viewports = arena_array(arena, VkViewport, count);
    VkRect2D *scissors = arena_array(arena, VkRect2D, count);
    for (uint32_t i = 0; i < count; i++) {
        float width = (float)extent * (1 - (float)i / (2 * MAX_VIEWPORTS));
        viewports[i] = (VkViewport){.width = width, .height = (float)extent, .maxDepth = 1};
        scissors[i] = (VkRect2D){.extent = {extent, extent}};
    }
    return (VkPipelineViewportStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = count,
        .pViewports = viewports,
        .scissorCount = count,
        .pScissors = scissors};
}

/* Nothing is culled, clipped in depth, tested or blended: all that is shaded should be seen. */
static VkResult create_graphics(const Rig *rig, const Program *program,
                                const VkPipelineShaderStageCreateInfo *stages, VkPipeline *pipeline)
{
    const Device *device = rig->device;
    const Workload *workload = rig->workload;
    VkPipelineVertexInputStateCreateInfo attributes = describe_attributes(rig);
    VkPipelineViewportStateCreateInfo viewports = describe_viewports(rig);
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = workload->topology};
    VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = workload->patch_size};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = workload->clamps_depth,
        .rasterizerDiscardEnable = !workload->rasterizes,
        .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkStencilOpState replace = {
        .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xFF};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = workload->depth != NULL,
        .depthWriteEnable = workload->depth != NULL,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS,
        .stencilTestEnable = workload->stencil != NULL,
        .front = replace,
        .back = replace};
    VkPipelineColorBlendAttachmentState colors[MAX_ATTACHMENTS];
    for (uint32_t i = 0; i < MAX_ATTACHMENTS; i++)
        colors[i] =
            (VkPipelineColorBlendAttachmentState){.colorWriteMask = program->write_masks[i]};
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = attachment_count(workload->colors),
        .pAttachments = colors};
    bool has_vertices = workload->launch == LAUNCH_VERTICES;
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = program->stage_count,
                                         .pStages = stages,
                                         .pVertexInputState = has_vertices ? &attributes : NULL,
                                         .pInputAssemblyState = has_vertices ? &assembly : NULL,
                                         .pTessellationState =
                                             workload->patch_size ? &tessellation : NULL,
                                         .pViewportState = &viewports,
                                         .pRasterizationState = &rasterization,
                                         .pMultisampleState = &multisample,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .layout = rig->layout,
                                         .renderPass = rig->render_pass};
    return device->vk.vkCreateGraphicsPipelines(device->handle, 0, 1, &info, NULL, pipeline);
}

static VkPipeline create_pipeline(const Rig *rig, const Program *program)
{
    Device *device = rig->device;
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES] = {0};
    for (uint32_t i = 0; i < program->stage_count; i++)
        stages[i] = create_stage(device, &program->stages[i]);
    VkComputePipelineCreateInfo compute = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stages[0],
                                           .layout = rig->layout};
    VkPipeline pipeline;
    VkResult result =
        rig->workload->launch == LAUNCH_COMPUTE
            ? device->vk.vkCreateComputePipelines(device->handle, 0, 1, &compute, NULL, &pipeline)
            : create_graphics(rig, program, stages, &pipeline);
    device_check(device, result, "compile the pipeline");
    return pipeline;
}

VkPipeline rig_compile(Rig *rig, const Program *program)
{
    Device *device = rig->device;
    KeptPipeline *kept = device->pipelines;
    KeptPipeline wanted = {.key = pipeline_key(rig->workload, program)};
    uint32_t place = 0;
    while (place < KEPT_PIPELINES - 1 && kept[place].key != wanted.key)
        place++;
    if (kept[place].key == wanted.key) {
        wanted = kept[place];
    } else {
        wanted.pipeline = create_pipeline(rig, program);
        device->vk.vkDestroyPipeline(device->handle, kept[place].pipeline, NULL);
    }
    memmove(kept + 1, kept, place * sizeof *kept);
    kept[0] = wanted;
    return wanted.pipeline;
}
