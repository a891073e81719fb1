/* Has a Vulkan driver compile pipelines, and prints what it says of their code. radv.py runs this.
 *
 * The first line printed names the driver. Then each line of standard input is a job, with tabs
 * between these words:
 *
 *   stage FLAG FILE ENTRY          a module, with its VkShaderStageFlagBits
 *   binding SET BINDING TYPE N     N descriptors of a VkDescriptorType
 *   attribute LOCATION FORMAT      a vertex attribute of a VkFormat
 *   color LOCATION FORMAT          a colour attachment
 *   seconds N                      give up after so much CPU time
 *   time N                         compile N more times, and report the least CPU time
 *   dump                           print the driver's IR and assembly to standard error
 *
 * Each job is answered by a line of JSON. The driver's complaints go to standard error. */
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

/* Part of the cache's keys: raise it when a change here can change a job's answer. */
enum {
    REVISION = 1
};

enum {
    MAX_STAGES = 16,
    MAX_SETS = 32,
    MAX_BINDINGS = 128,
    MAX_ATTRIBUTES = 32,
    MAX_COLORS = 8,
    MAX_ITEMS = 64,
    MAX_EXTENSIONS = 512,
    RAY_STAGES = VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR |
                 VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR |
                 VK_SHADER_STAGE_INTERSECTION_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR,
};

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) require((call) >= VK_SUCCESS, #call)
#define LOAD(device, name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr(device, #name)

typedef struct Job {
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    VkDescriptorSetLayoutBinding bindings[MAX_SETS][MAX_BINDINGS];
    VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
    VkFormat colors[MAX_COLORS];
    uint32_t stage_count, set_count, binding_counts[MAX_SETS], attribute_count, color_count;
    VkShaderStageFlags stage_mask;
    VkPipelineLayout layout;
    uint32_t timed_runs;
    bool dump;
    VkDevice device;
} Job;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", what);
    _exit(1);
}

/* The clock of the process would move in whole ticks, since it has a limit on its time. */
static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL print_complaint(VkDebugReportFlagsEXT flags,
                                                      VkDebugReportObjectTypeEXT type,
                                                      uint64_t object, size_t location,
                                                      int32_t code, const char *layer,
                                                      const char *message, void *user)
{
    (void)flags, (void)type, (void)object, (void)location, (void)code, (void)layer, (void)user;
    fprintf(stderr, "%s\n", message);
    return VK_FALSE;
}

static VkPhysicalDevice find_device(void)
{
    const char *extension = VK_EXT_DEBUG_REPORT_EXTENSION_NAME;
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application,
                                 .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));

    VkDebugReportCallbackCreateInfoEXT listener = {
        TYPE(DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT), .pfnCallback = print_complaint,
        .flags = VK_DEBUG_REPORT_ERROR_BIT_EXT | VK_DEBUG_REPORT_WARNING_BIT_EXT};
    PFN_vkCreateDebugReportCallbackEXT listen =
        (PFN_vkCreateDebugReportCallbackEXT)vkGetInstanceProcAddr(instance,
                                                                  "vkCreateDebugReportCallbackEXT");
    VkDebugReportCallbackEXT callback;
    CHECK(listen(instance, &listener, NULL, &callback));

    VkPhysicalDevice physical;
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
    require(count == 1, "finding a device");
    return physical;
}

static bool adds_stages_or_statistics(const char *extension)
{
    static const char *const wanted[] = {
        VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
        VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME,
        VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
        VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
        VK_KHR_RAY_QUERY_EXTENSION_NAME,
        VK_EXT_MESH_SHADER_EXTENSION_NAME,
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        if (strcmp(extension, wanted[i]) == 0)
            return true;
    return false;
}

/* With every core feature but the robust accesses, which add code. */
static VkDevice open_device(VkPhysicalDevice physical)
{
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
        TYPE(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)};
    VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                            .pNext = &statistics};
    VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
                                            .pNext = &v13};
    VkPhysicalDeviceVulkan11Features v11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES),
                                            .pNext = &v12};
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &v11};
    vkGetPhysicalDeviceFeatures2(physical, &features);
    features.features.robustBufferAccess = v13.robustImageAccess = VK_FALSE;

    static VkExtensionProperties offered[MAX_EXTENSIONS];
    const char *enabled[MAX_EXTENSIONS];
    uint32_t offered_count = MAX_EXTENSIONS, enabled_count = 0;
    CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &offered_count, offered));
    for (uint32_t i = 0; i < offered_count; i++)
        if (adds_stages_or_statistics(offered[i].extensionName))
            enabled[enabled_count++] = offered[i].extensionName;

    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = enabled_count,
                               .ppEnabledExtensionNames = enabled};
    VkDevice device;
    CHECK(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static void print_driver(VkPhysicalDevice physical)
{
    VkPhysicalDeviceDriverProperties driver = {TYPE(PHYSICAL_DEVICE_DRIVER_PROPERTIES)};
    VkPhysicalDeviceProperties2 all = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &driver};
    vkGetPhysicalDeviceProperties2(physical, &all);
    printf("%s, %s, revision %d\n", all.properties.deviceName, driver.driverInfo, REVISION);
    fflush(stdout);
}

static VkShaderModule load_module(VkDevice device, const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path);
    size_t size = (size_t)ftell(file);
    uint32_t *words = malloc(size);
    require(words && fseek(file, 0, SEEK_SET) == 0 && fread(words, 1, size, file) == size, path);
    fclose(file);
    VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size,
                                     .pCode = words};
    VkShaderModule module;
    CHECK(vkCreateShaderModule(device, &info, NULL, &module));
    free(words);
    return module;
}

static char *next_word(void)
{
    char *word = strtok(NULL, "\t\n");
    require(word != NULL, "reading the job");
    return word;
}

static uint32_t next_number(void)
{
    return (uint32_t)strtoul(next_word(), NULL, 10);
}

static void read_stage(Job *job)
{
    require(job->stage_count < MAX_STAGES, "too many stages");
    VkPipelineShaderStageCreateInfo *stage = &job->stages[job->stage_count++];
    *stage = (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO)};
    stage->stage = (VkShaderStageFlagBits)next_number();
    stage->module = load_module(job->device, next_word());
    stage->pName = next_word();
    job->stage_mask |= stage->stage;
}

static void read_binding(Job *job)
{
    uint32_t set = next_number();
    require(set < MAX_SETS && job->binding_counts[set] < MAX_BINDINGS, "too many descriptors");
    VkDescriptorSetLayoutBinding *binding = &job->bindings[set][job->binding_counts[set]++];
    binding->binding = next_number();
    binding->descriptorType = (VkDescriptorType)next_number();
    binding->descriptorCount = next_number();
    binding->stageFlags = VK_SHADER_STAGE_ALL;
    if (set >= job->set_count)
        job->set_count = set + 1;
}

static void read_attribute(Job *job)
{
    uint32_t location = next_number();
    require(location < MAX_ATTRIBUTES && job->attribute_count < MAX_ATTRIBUTES,
            "too many attributes");
    job->attributes[job->attribute_count++] = (VkVertexInputAttributeDescription){
        .location = location, .format = (VkFormat)next_number(), .offset = 16 * location};
}

static void read_color(Job *job)
{
    uint32_t location = next_number();
    require(location < MAX_COLORS, "too many colours");
    job->colors[location] = (VkFormat)next_number();
    if (location >= job->color_count)
        job->color_count = location + 1;
}

static void limit_seconds(rlim_t seconds)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
}

static void read_job(Job *job, char *line)
{
    for (char *word = strtok(line, "\t\n"); word; word = strtok(NULL, "\t\n")) {
        if (strcmp(word, "stage") == 0)
            read_stage(job);
        else if (strcmp(word, "binding") == 0)
            read_binding(job);
        else if (strcmp(word, "attribute") == 0)
            read_attribute(job);
        else if (strcmp(word, "color") == 0)
            read_color(job);
        else if (strcmp(word, "seconds") == 0)
            limit_seconds(next_number());
        else if (strcmp(word, "time") == 0)
            job->timed_runs = next_number();
        else if (strcmp(word, "dump") == 0)
            job->dump = true;
        else
            require(false, word);
    }
    require(job->stage_count > 0, "finding a stage");
}

static void make_layout(Job *job)
{
    VkDescriptorSetLayout sets[MAX_SETS];
    for (uint32_t i = 0; i < job->set_count; i++) {
        VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                                .bindingCount = job->binding_counts[i],
                                                .pBindings = job->bindings[i]};
        CHECK(vkCreateDescriptorSetLayout(job->device, &info, NULL, &sets[i]));
    }
    VkPushConstantRange constants = {VK_SHADER_STAGE_ALL, 0, 256};
    VkPipelineLayoutCreateInfo info = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = job->set_count, .pSetLayouts = sets,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &constants};
    CHECK(vkCreatePipelineLayout(job->device, &info, NULL, &job->layout));
}

static VkPipeline make_compute_pipeline(const Job *job, VkPipelineCreateFlags flags)
{
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .flags = flags,
                                        .stage = job->stages[0], .layout = job->layout};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(job->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static VkRayTracingShaderGroupCreateInfoKHR group_of_one(VkShaderStageFlagBits stage,
                                                         uint32_t index)
{
    VkRayTracingShaderGroupCreateInfoKHR group = {
        TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR),
        .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
        .generalShader = VK_SHADER_UNUSED_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR};
    if (stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR) {
        group.closestHitShader = index;
    } else if (stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR) {
        group.anyHitShader = index;
    } else if (stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR) {
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
        group.intersectionShader = index;
    } else {
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
        group.generalShader = index;
    }
    return group;
}

static VkPipeline make_ray_pipeline(const Job *job, VkPipelineCreateFlags flags)
{
    LOAD(job->device, vkCreateRayTracingPipelinesKHR);
    require(vkCreateRayTracingPipelinesKHR != NULL, "the device has no ray tracing pipelines");
    VkRayTracingShaderGroupCreateInfoKHR groups[MAX_STAGES];
    for (uint32_t i = 0; i < job->stage_count; i++)
        groups[i] = group_of_one(job->stages[i].stage, i);
    VkRayTracingPipelineCreateInfoKHR info = {TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
                                              .flags = flags,
                                              .stageCount = job->stage_count,
                                              .pStages = job->stages,
                                              .groupCount = job->stage_count,
                                              .pGroups = groups,
                                              .maxPipelineRayRecursionDepth = 2,
                                              .layout = job->layout};
    VkPipeline pipeline;
    CHECK(vkCreateRayTracingPipelinesKHR(job->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info,
                                         NULL, &pipeline));
    return pipeline;
}

static VkPipeline make_graphics_pipeline(const Job *job, VkPipelineCreateFlags flags)
{
    bool has_patches = job->stage_mask & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    VkPipelineRenderingCreateInfo rendering = {
        TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = job->color_count,
        .pColorAttachmentFormats = job->colors, .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
    VkVertexInputBindingDescription vertices = {.stride = 16 * MAX_ATTRIBUTES};
    VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &vertices,
        .vertexAttributeDescriptionCount = job->attribute_count,
        .pVertexAttributeDescriptions = job->attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
        .topology =
            has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineTessellationStateCreateInfo patches = {TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO),
                                                     .patchControlPoints = 4};
    VkPipelineViewportStateCreateInfo viewport = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO),
                                                  .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                     .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {
        TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS};
    VkPipelineColorBlendAttachmentState attachments[MAX_COLORS];
    for (int i = 0; i < MAX_COLORS; i++)
        attachments[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF};
    VkPipelineColorBlendStateCreateInfo blend = {TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
                                                 .attachmentCount = job->color_count,
                                                 .pAttachments = attachments};
    VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO),
                                                .dynamicStateCount = 2, .pDynamicStates = states};
    VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                         .pNext = &rendering,
                                         .flags = flags,
                                         .stageCount = job->stage_count,
                                         .pStages = job->stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pTessellationState = has_patches ? &patches : NULL,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = job->layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(job->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static VkPipeline make_pipeline(const Job *job, VkPipelineCreateFlags flags)
{
    if (job->stage_mask & VK_SHADER_STAGE_COMPUTE_BIT)
        return make_compute_pipeline(job, flags);
    if (job->stage_mask & RAY_STAGES)
        return make_ray_pipeline(job, flags);
    return make_graphics_pipeline(job, flags);
}

static void print_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *executable)
{
    LOAD(device, vkGetPipelineExecutableStatisticsKHR);
    VkPipelineExecutableStatisticKHR items[MAX_ITEMS];
    uint32_t count = MAX_ITEMS;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (VkPipelineExecutableStatisticKHR){TYPE(PIPELINE_EXECUTABLE_STATISTIC_KHR)};
    CHECK(vkGetPipelineExecutableStatisticsKHR(device, executable, &count, items));
    const char *comma = "";
    for (uint32_t i = 0; i < count; i++) {
        if (items[i].format != VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            continue;
        printf("%s\"%s\": %llu", comma, items[i].name, (unsigned long long)items[i].value.u64);
        comma = ", ";
    }
}

static void print_code(VkDevice device, const VkPipelineExecutableInfoKHR *executable,
                       const char *stage)
{
    LOAD(device, vkGetPipelineExecutableInternalRepresentationsKHR);
    VkPipelineExecutableInternalRepresentationKHR items[MAX_ITEMS];
    uint32_t count = MAX_ITEMS;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (VkPipelineExecutableInternalRepresentationKHR){
            TYPE(PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR)};
    CHECK(vkGetPipelineExecutableInternalRepresentationsKHR(device, executable, &count, items));
    for (uint32_t i = 0; i < count; i++)
        items[i].pData = calloc(items[i].dataSize + 1, 1);
    CHECK(vkGetPipelineExecutableInternalRepresentationsKHR(device, executable, &count, items));
    for (uint32_t i = 0; i < count; i++) {
        fprintf(stderr, "=== %s: %s\n%s\n", stage, items[i].name, (char *)items[i].pData);
        free(items[i].pData);
    }
}

static double least_compile_ms(const Job *job)
{
    double least = 0;
    for (uint32_t i = 0; i < job->timed_runs; i++) {
        double start = cpu_ms();
        VkPipeline pipeline = make_pipeline(job, 0);
        double taken = cpu_ms() - start;
        if (i == 0 || taken < least)
            least = taken;
        vkDestroyPipeline(job->device, pipeline, NULL);
    }
    return least;
}

static void run_job(VkDevice device, char *line)
{
    static Job job;
    job.device = device;
    read_job(&job, line);
    make_layout(&job);

    /* Capturing statistics costs time and warms the driver up, so that run is first and untimed. */
    VkPipelineCreateFlags flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (job.dump)
        flags |= VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    VkPipelineInfoKHR info = {TYPE(PIPELINE_INFO_KHR), .pipeline = make_pipeline(&job, flags)};

    LOAD(device, vkGetPipelineExecutablePropertiesKHR);
    VkPipelineExecutablePropertiesKHR stages[MAX_ITEMS];
    uint32_t count = MAX_ITEMS;
    for (uint32_t i = 0; i < count; i++)
        stages[i] = (VkPipelineExecutablePropertiesKHR){TYPE(PIPELINE_EXECUTABLE_PROPERTIES_KHR)};
    CHECK(vkGetPipelineExecutablePropertiesKHR(device, &info, &count, stages));
    printf("{\"compile_ms\": %.3f, \"stages\": {", least_compile_ms(&job));
    for (uint32_t i = 0; i < count; i++) {
        VkPipelineExecutableInfoKHR executable = {TYPE(PIPELINE_EXECUTABLE_INFO_KHR),
                                                  .pipeline = info.pipeline, .executableIndex = i};
        printf("%s\"%s\": {", i ? ", " : "", stages[i].name);
        print_statistics(device, &executable);
        printf("}");
        if (job.dump)
            print_code(device, &executable, stages[i].name);
    }
    printf("}}\n");
}

/* Opening a device costs more than most pipelines do, so it is done once. Each job has a child
 * process, which contains crashes. Its answer stays in the buffer until it is whole. */
int main(void)
{
    static char answer[1 << 16];
    setvbuf(stdout, answer, _IOFBF, sizeof answer);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    VkPhysicalDevice physical = find_device();
    VkDevice device = open_device(physical);
    print_driver(physical);

    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        pid_t child = fork();
        require(child >= 0, "fork");
        if (child == 0) {
            run_job(device, line);
            _exit(fflush(stdout) != 0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        if (status == 0)
            continue;
        const char *failure = "refusal";
        if (WIFSIGNALED(status))
            failure = WTERMSIG(status) == SIGXCPU ? "time" : "crash";
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
            failure = "killed";
        printf("{\"failure\": \"%s\"}\n", failure);
        fflush(stdout);
    }
    free(line);
    return 0;
}
