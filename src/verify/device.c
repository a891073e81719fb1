#include "verify/device.h"

#include "grammar/grammar.h"
#include "support/library.h"

enum {
    NONE = 0xFF,
    API_VERSION_1_3 = 1 << 22 | 3 << 12,
    MOST_DEVICES = 16,
    MOST_FEATURES = 64
};

/* Every structure of features is a header and then booleans. */
typedef struct FeatureStruct {
    VkStructureType type;
    uint8_t count, extension;
} FeatureStruct;

typedef struct FeatureValues {
    VkStructureType type;
    void *next;
    VkBool32 values[MOST_FEATURES];
} FeatureValues;

/* One way to have a capability: an extension, a feature, or with neither, Vulkan 1.3 itself. */
typedef struct CapabilityRule {
    uint16_t capability;
    uint8_t extension, feature_struct, feature;
} CapabilityRule;

#include "verify/features.gen.h"

static const char install_advice[] =
    "install a Vulkan 1.3 driver; without a GPU, lavapipe will do (Debian and Ubuntu: libvulkan1 "
    "and mesa-vulkan-drivers; conda-forge: libvulkan-loader and mesa-lavapipe)";

void device_check(Device *device, VkResult result, const char *action)
{
    if (result >= VK_SUCCESS)
        return;
    if (result == VK_ERROR_DEVICE_LOST) {
        device->is_lost = true;
        fail(device->context, SPK_UNSUPPORTED, "the device was lost");
    }
    fail(device->context, SPK_UNSUPPORTED, "the device could not %s (VkResult %d)", action,
         (int)result);
}

static void open_loader(Device *device)
{
#if defined(_WIN32)
    static const char *const names[] = {"vulkan-1.dll"};
#elif defined(__APPLE__)
    static const char *const names[] = {"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
                                        "libMoltenVK.dylib"};
#else
    static const char *const names[] = {"libvulkan.so.1", "libvulkan.so"};
#endif
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *error;
        Library *loader = library_open_installed(&device->context->arena, names[i], &error);
        LibraryFunction find = loader ? library_function(loader, "vkGetInstanceProcAddr") : NULL;
        if (find) {
            memcpy((void *)&device->vk.vkGetInstanceProcAddr, (const void *)&find, sizeof find);
            return;
        }
    }
    fail(device->context, SPK_UNSUPPORTED, "cannot open the Vulkan loader, %s: %s", names[0],
         install_advice);
}

/* Fills in the functions that are still missing; before there is an instance, most stay so. */
static void load_functions(Device *device)
{
    VulkanFunctions *vk = &device->vk;
    assert(vk->vkGetInstanceProcAddr);
#define LOAD(name)                                                                                 \
    if (!vk->name) {                                                                               \
        PFN_vkVoidFunction function = vk->vkGetInstanceProcAddr(device->instance, #name);          \
        memcpy((void *)&vk->name, (const void *)&function, sizeof function);                       \
    }
    VULKAN_FUNCTIONS(LOAD)
#undef LOAD
}

static void create_instance(Device *device)
{
    /* Devices that translate to another API, such as MoltenVK's, are hidden unless asked for. */
    const char *portability = "VK_KHR_portability_enumeration";
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "spvkit",
                                     .apiVersion = API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = 1,
                                 .ppEnabledExtensionNames = &portability};
    load_functions(device);
    VkResult result = device->vk.vkCreateInstance(&info, NULL, &device->instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        info.flags = info.enabledExtensionCount = 0;
        result = device->vk.vkCreateInstance(&info, NULL, &device->instance);
    }
    if (result != VK_SUCCESS)
        fail(device->context, SPK_UNSUPPORTED, "no Vulkan device: %s", install_advice);
    load_functions(device);
}

static char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t length = 0;
        while (part[length] && lower_case(text[length]) == lower_case(part[length]))
            length++;
        if (!part[length])
            return true;
    }
    return false;
}

static bool is_chosen(Device *device, uint32_t index, const char *choice)
{
    if (strlen(choice) <= 2 && choice[strspn(choice, "0123456789")] == '\0')
        return strcmp(choice, arena_printf(&device->context->arena, "%u", index)) == 0;
    return contains_in_any_case(device->properties.deviceName, choice);
}

static void choose_device(Device *device, const char *choice)
{
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    if (device->vk.vkEnumeratePhysicalDevices(device->instance, &count, all) < 0 || !count)
        fail(device->context, SPK_UNSUPPORTED, "no Vulkan device: %s", install_advice);

    Text list = {.arena = &device->context->arena};
    for (uint32_t i = 0; i < count; i++) {
        device->physical = all[i];
        device->vk.vkGetPhysicalDeviceProperties(all[i], &device->properties);
        bool is_recent = device->properties.apiVersion >= API_VERSION_1_3;
        if (is_recent && (!choice || is_chosen(device, i, choice)))
            return;
        text_printf(&list, "%s%u: %s%s", i ? ", " : "", i, device->properties.deviceName,
                    is_recent ? "" : " (older than Vulkan 1.3)");
    }
    if (choice)
        fail(device->context, SPK_UNSUPPORTED, "no usable Vulkan device matches '%s' among %s",
             choice, text_string(&list));
    fail(device->context, SPK_UNSUPPORTED, "no usable Vulkan device among %s: %s",
         text_string(&list), install_advice);
}

static uint32_t choose_queue_family(Device *device)
{
    VkQueueFamilyProperties families[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    device->vk.vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & needed) == needed)
            return i;
    fail(device->context, SPK_UNSUPPORTED, "%s cannot draw", device->properties.deviceName);
}

typedef struct Support {
    bool has_extension[COUNT_OF(extension_names)];
    const char *extensions[COUNT_OF(extension_names)];
    uint32_t extension_count;
    FeatureValues features[COUNT_OF(feature_structs)]; /* the first heads a chain */
} Support;

static void query_extensions(Device *device, Support *support)
{
    uint32_t count = 0;
    device->vk.vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, NULL);
    VkExtensionProperties *all =
        arena_zeroed(&device->context->arena, VkExtensionProperties, count);
    device->vk.vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, all);
    for (size_t wanted = 0; wanted < COUNT_OF(extension_names); wanted++) {
        for (uint32_t i = 0; i < count; i++)
            support->has_extension[wanted] |=
                !strcmp(all[i].extensionName, extension_names[wanted]);
        if (support->has_extension[wanted])
            support->extensions[support->extension_count++] = extension_names[wanted];
    }
}

static void query_features(Device *device, Support *support)
{
    FeatureValues *chain = NULL;
    for (size_t i = COUNT_OF(feature_structs); i--;) {
        const FeatureStruct *known = &feature_structs[i];
        assert(known->count <= MOST_FEATURES);
        if (known->extension == NONE || support->has_extension[known->extension]) {
            support->features[i] = (FeatureValues){.type = known->type, .next = chain};
            chain = &support->features[i];
        }
    }
    device->vk.vkGetPhysicalDeviceFeatures2(device->physical, (void *)chain);
    memcpy(&device->features, chain->values, sizeof device->features);

    /* Some devices cannot have these together with robust access. */
    VkPhysicalDeviceVulkan12Features core;
    memcpy(&core, &support->features[2], sizeof core);
    core.descriptorBindingUniformBufferUpdateAfterBind = false;
    core.descriptorBindingStorageBufferUpdateAfterBind = false;
    core.descriptorBindingUniformTexelBufferUpdateAfterBind = false;
    core.descriptorBindingStorageTexelBufferUpdateAfterBind = false;
    memcpy(&support->features[2], &core, sizeof core);
}

static void list_capabilities(Device *device, const Support *support)
{
    for (size_t i = 0; i < COUNT_OF(capability_rules); i++) {
        const CapabilityRule *rule = &capability_rules[i];
        if ((rule->extension == NONE || support->has_extension[rule->extension]) &&
            (rule->feature_struct == NONE ||
             support->features[rule->feature_struct].values[rule->feature]))
            vec_push(&device->context->arena, &device->capabilities, rule->capability);
    }
}

bool device_has_capability(const Device *device, uint32_t capability)
{
    vec_foreach(const uint32_t, known, &device->capabilities)
        if (*known == capability)
            return true;
    return false;
}

static void create_device(Device *device, uint32_t family)
{
    Support *support = arena_zeroed(&device->context->arena, Support, 1);
    query_extensions(device, support);
    query_features(device, support);
    list_capabilities(device, support);

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = support->features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = support->extension_count,
                               .ppEnabledExtensionNames = support->extensions};
    device_check(device, device->vk.vkCreateDevice(device->physical, &info, NULL, &device->handle),
                 "start");
    device->vk.vkGetDeviceQueue(device->handle, family, 0, &device->queue);
    device->vk.vkGetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
}

static void create_command_buffer(Device *device, uint32_t family)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandBufferCount = 1};
    device_check(device,
                 device->vk.vkCreateCommandPool(device->handle, &pool, NULL, &info.commandPool),
                 "make a command pool");
    device_check(device,
                 device->vk.vkAllocateCommandBuffers(device->handle, &info, &device->commands),
                 "make a command buffer");
}

Device *device_open(Context *context, const char *choice)
{
    Device *device = arena_zeroed(&context->arena, Device, 1);
    device->context = context;
    open_loader(device);
    create_instance(device);
    choose_device(device, choice);
    uint32_t family = choose_queue_family(device);
    create_device(device, family);
    create_command_buffer(device, family);
    return device;
}

void device_own(Device *device, uint64_t handle, Destructor destroy)
{
    vec_push(&device->context->arena, &device->temporaries, (DeviceObject){handle, destroy});
}

void device_collect(Device *device)
{
    while (device->temporaries.count) {
        DeviceObject object = vec_pop(&device->temporaries);
        object.destroy(device->handle, object.handle, NULL);
    }
    /* The list's storage goes with the memory of the work that has ended. */
    memset(&device->temporaries, 0, sizeof device->temporaries);
}

static bool has_addresses(const Device *device)
{
    return device_has_capability(device, CapabilityPhysicalStorageBufferAddresses);
}

static uint32_t choose_memory_type(Device *device, uint32_t allowed, VkMemoryPropertyFlags needed)
{
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++)
        if (allowed >> i & 1 && (device->memory.memoryTypes[i].propertyFlags & needed) == needed)
            return i;
    fail(device->context, SPK_UNSUPPORTED, "the device has no memory that the host can read");
}

VkDeviceMemory device_allocate(Device *device, const VkMemoryRequirements *needs, bool for_buffer)
{
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = for_buffer && has_addresses(device) ? &addressed : NULL,
                                 .allocationSize = needs->size,
                                 .memoryTypeIndex = choose_memory_type(
                                     device, needs->memoryTypeBits, for_buffer ? mappable : 0)};
    VkDeviceMemory memory;
    device_check(device, device->vk.vkAllocateMemory(device->handle, &info, NULL, &memory),
                 "allocate memory");
    device_own(device, memory, device->vk.vkFreeMemory);
    return memory;
}

HostBuffer device_buffer(Device *device, VkDeviceSize size, VkBufferUsageFlags usage)
{
    const VulkanFunctions *vk = &device->vk;
    if (has_addresses(device))
        usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    HostBuffer buffer = {0};
    device_check(device, vk->vkCreateBuffer(device->handle, &info, NULL, &buffer.handle),
                 "make a buffer");
    device_own(device, buffer.handle, vk->vkDestroyBuffer);

    VkMemoryRequirements needs;
    vk->vkGetBufferMemoryRequirements(device->handle, buffer.handle, &needs);
    VkDeviceMemory memory = device_allocate(device, &needs, true);
    device_check(device, vk->vkBindBufferMemory(device->handle, buffer.handle, memory, 0),
                 "bind memory");
    void *bytes;
    device_check(device, vk->vkMapMemory(device->handle, memory, 0, size, 0, &bytes), "map memory");
    buffer.bytes = bytes;

    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = buffer.handle};
    if (has_addresses(device))
        buffer.address = vk->vkGetBufferDeviceAddress(device->handle, &address);
    return buffer;
}

void device_begin(Device *device)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    device_check(device, device->vk.vkBeginCommandBuffer(device->commands, &info),
                 "record commands");
}

void device_barrier(Device *device)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                VK_ACCESS_MEMORY_WRITE_BIT |
                                                VK_ACCESS_HOST_READ_BIT};
    device->vk.vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                    0, 1, &barrier, 0, NULL, 0, NULL);
}

void device_submit(Device *device)
{
    device_barrier(device);
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &device->commands};
    device_check(device, device->vk.vkEndCommandBuffer(device->commands), "record commands");
    device_check(device, device->vk.vkQueueSubmit(device->queue, 1, &info, 0), "take commands");
    device_check(device, device->vk.vkQueueWaitIdle(device->queue), "finish");
}
