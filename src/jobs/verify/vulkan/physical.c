#include "jobs/verify/vulkan/physical.h"

#include "os/library.h"

enum {
    API_VERSION_1_3 = 1 << 22 | 3 << 12,
    MOST_DEVICES = 16,
    MOST_QUEUE_FAMILIES = 16
};

static const char install_advice[] =
    "install a Vulkan 1.3 driver; without a GPU, lavapipe will do (Debian and Ubuntu: libvulkan1 "
    "and mesa-vulkan-drivers; conda-forge: libvulkan-loader and mesa-lavapipe)";

static void open_loader(Physical *physical)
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
        Library *loader = library_open_installed(&physical->context->arena, names[i], &error);
        LibraryFunction find = loader ? library_function(loader, "vkGetInstanceProcAddr") : NULL;
        if (find) {
            memcpy((void *)&physical->vk.vkGetInstanceProcAddr, (const void *)&find, sizeof find);
            return;
        }
    }
    fail(physical->context, SPK_UNSUPPORTED, "cannot open the Vulkan loader, %s: %s", names[0],
         install_advice);
}

/* Fills in the functions that are still missing; before there is an instance, most stay so. */
static void load_functions(Physical *physical)
{
    VulkanFunctions *vk = &physical->vk;
    assert(vk->vkGetInstanceProcAddr);
#define LOAD(name)                                                                                 \
    if (!vk->name) {                                                                               \
        PFN_vkVoidFunction function = vk->vkGetInstanceProcAddr(physical->instance, #name);        \
        memcpy((void *)&vk->name, (const void *)&function, sizeof function);                       \
    }
    VULKAN_FUNCTIONS(LOAD)
#undef LOAD
}

static void create_instance(Physical *physical)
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
    load_functions(physical);
    VkResult result = physical->vk.vkCreateInstance(&info, NULL, &physical->instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        info.flags = info.enabledExtensionCount = 0;
        result = physical->vk.vkCreateInstance(&info, NULL, &physical->instance);
    }
    if (result != VK_SUCCESS)
        fail(physical->context, SPK_UNSUPPORTED, "no Vulkan device: %s", install_advice);
    load_functions(physical);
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

static bool is_chosen(Arena *arena, uint32_t index, const char *name, const char *choice)
{
    if (strlen(choice) <= 2 && choice[strspn(choice, "0123456789")] == '\0')
        return strcmp(choice, arena_printf(arena, "%u", index)) == 0;
    return contains_in_any_case(name, choice);
}

/* A real GPU is what users ship on, and its compiler is the one that matters. */
static uint32_t preference(VkPhysicalDeviceType type)
{
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return 2;
    default: return 1;
    }
}

static void choose_device(Physical *physical, const char *choice)
{
    Context *context = physical->context;
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES, best = 0;
    if (physical->vk.vkEnumeratePhysicalDevices(physical->instance, &count, all) < 0 || !count)
        fail(context, SPK_UNSUPPORTED, "no Vulkan device: %s", install_advice);

    Text list = {.arena = &context->arena};
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties about;
        physical->vk.vkGetPhysicalDeviceProperties(all[i], &about);
        bool is_recent = about.apiVersion >= API_VERSION_1_3;
        if (is_recent && preference(about.deviceType) > best &&
            (!choice || is_chosen(&context->arena, i, about.deviceName, choice))) {
            best = preference(about.deviceType);
            physical->handle = all[i];
        }
        text_printf(&list, "%s%u: %s%s", i ? ", " : "", i, about.deviceName,
                    is_recent ? "" : " (older than Vulkan 1.3)");
    }
    if (!best && choice)
        fail(context, SPK_UNSUPPORTED, "no usable Vulkan device matches '%s' among %s", choice,
             text_string(&list));
    if (!best)
        fail(context, SPK_UNSUPPORTED, "no usable Vulkan device among %s: %s", text_string(&list),
             install_advice);
}

static void chain_properties(void *previous, void *next, VkStructureType type)
{
    VkBaseOutStructure header;
    memcpy(&header, previous, sizeof header);
    memcpy(next, &(VkBaseOutStructure){type, header.pNext}, sizeof header);
    header.pNext = next;
    memcpy(previous, &header, sizeof header);
}

static void query_properties(Physical *physical)
{
    Properties *all = &physical->properties;
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    chain_properties(&head, &all->vulkan11,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    chain_properties(&head, &all->vulkan12,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    if (physical_has(physical, "VK_EXT_mesh_shader"))
        chain_properties(&head, &all->mesh,
                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    if (physical_has(physical, "VK_EXT_transform_feedback"))
        chain_properties(&head, &all->feedback,
                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT);
    if (physical_has(physical, "VK_KHR_acceleration_structure"))
        chain_properties(&head, &all->scenes,
                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR);
    if (physical_has(physical, "VK_KHR_cooperative_matrix"))
        chain_properties(&head, &all->matrices,
                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_PROPERTIES_KHR);
    physical->vk.vkGetPhysicalDeviceProperties2(physical->handle, &head);
    all->limits = head.properties.limits;
    physical->is_software = head.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    physical->name = arena_printf(&physical->context->arena, "%s", head.properties.deviceName);
}

static void query_matrix_shapes(Physical *physical)
{
    const VulkanFunctions *vk = &physical->vk;
    uint32_t count = 0;
    vk->vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(physical->handle, &count, NULL);
    VkCooperativeMatrixPropertiesKHR *shapes =
        arena_zeroed(&physical->context->arena, VkCooperativeMatrixPropertiesKHR, count);
    for (uint32_t i = 0; i < count; i++)
        shapes[i].sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR;
    vk->vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(physical->handle, &count, shapes);
    physical->matrix_shapes.data = shapes;
    physical->matrix_shapes.count = count;
}

/* One that can draw too, if there is any. */
static void choose_queue_family(Physical *physical)
{
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    physical->vk.vkGetPhysicalDeviceQueueFamilyProperties(physical->handle, &count, families);
    physical->queue_family = count;
    for (uint32_t i = 0; i < count && !physical->can_draw; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            physical->queue_family = i;
            physical->can_draw = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT;
        }
    }
    if (physical->queue_family == count)
        fail(physical->context, SPK_UNSUPPORTED, "%s cannot run shaders", physical->name);
}

Physical *physical_open(Context *context, const char *choice)
{
    Physical *physical = arena_zeroed(&context->arena, Physical, 1);
    physical->context = context;
    open_loader(physical);
    create_instance(physical);
    choose_device(physical, choice);
    features_query(physical, &context->arena);
    query_properties(physical);
    features_read_properties(physical);
    physical->vk.vkGetPhysicalDeviceMemoryProperties(physical->handle, &physical->memory);
    if (physical_has(physical, "cooperativeMatrix"))
        query_matrix_shapes(physical);
    choose_queue_family(physical);
    return physical;
}

VkFormatProperties3 physical_format(const Physical *physical, VkFormat format)
{
    VkFormatProperties3 features = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 head = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &features};
    physical->vk.vkGetPhysicalDeviceFormatProperties2(physical->handle, format, &head);
    return features;
}

void physical_refuse(const Physical *physical, const char *who, const char *format, ...)
{
    Text what = {.arena = &physical->context->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&what, format, arguments);
    va_end(arguments);
    fail(physical->context, SPK_UNSUPPORTED, "%s needs %s, which cannot be had on %s", who,
         text_string(&what), physical->name);
}
