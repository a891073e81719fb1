#include "spirv/target.h"

const Target target_table[] = {
    {"spv1.6", TARGET_UNIVERSAL, VERSION(0, 0), VERSION(1, 6)},
    {"spv1.0", TARGET_UNIVERSAL, VERSION(0, 0), VERSION(1, 0)},
    {"spv1.1", TARGET_UNIVERSAL, VERSION(0, 0), VERSION(1, 1)},
    {"spv1.2", TARGET_UNIVERSAL, VERSION(0, 0), VERSION(1, 2)},
    {"spv1.3", TARGET_UNIVERSAL, VERSION(0, 0), VERSION(1, 3)},
    {"spv1.4", TARGET_UNIVERSAL, VERSION(0, 0), VERSION(1, 4)},
    {"spv1.5", TARGET_UNIVERSAL, VERSION(0, 0), VERSION(1, 5)},
    {"vulkan1.0", TARGET_VULKAN, VERSION(1, 0), VERSION(1, 0)},
    {"vulkan1.1", TARGET_VULKAN, VERSION(1, 1), VERSION(1, 3)},
    {"vulkan1.1spv1.4", TARGET_VULKAN, VERSION(1, 1), VERSION(1, 4)},
    {"vulkan1.2", TARGET_VULKAN, VERSION(1, 2), VERSION(1, 5)},
    {"vulkan1.3", TARGET_VULKAN, VERSION(1, 3), VERSION(1, 6)},
    {"vulkan1.4", TARGET_VULKAN, VERSION(1, 4), VERSION(1, 6)},
    {"opengl4.0", TARGET_OPENGL, VERSION(4, 0), VERSION(1, 0)},
    {"opengl4.1", TARGET_OPENGL, VERSION(4, 1), VERSION(1, 0)},
    {"opengl4.2", TARGET_OPENGL, VERSION(4, 2), VERSION(1, 0)},
    {"opengl4.3", TARGET_OPENGL, VERSION(4, 3), VERSION(1, 0)},
    {"opengl4.5", TARGET_OPENGL, VERSION(4, 5), VERSION(1, 0)},
    {"opencl1.2", TARGET_OPENCL, VERSION(1, 2), VERSION(1, 0)},
    {"opencl1.2embedded", TARGET_OPENCL_EMBEDDED, VERSION(1, 2), VERSION(1, 0)},
    {"opencl2.0", TARGET_OPENCL, VERSION(2, 0), VERSION(1, 0)},
    {"opencl2.0embedded", TARGET_OPENCL_EMBEDDED, VERSION(2, 0), VERSION(1, 0)},
    {"opencl2.1", TARGET_OPENCL, VERSION(2, 1), VERSION(1, 0)},
    {"opencl2.1embedded", TARGET_OPENCL_EMBEDDED, VERSION(2, 1), VERSION(1, 0)},
    {"opencl2.2", TARGET_OPENCL, VERSION(2, 2), VERSION(1, 2)},
    {"opencl2.2embedded", TARGET_OPENCL_EMBEDDED, VERSION(2, 2), VERSION(1, 2)},
    {NULL, TARGET_UNIVERSAL, 0, 0},
};

const Target *target_find(const char *name)
{
    for (const Target *target = target_table; target->name; target++)
        if (strcmp(target->name, name) == 0)
            return target;
    return NULL;
}

const Target *target_newest_vulkan(void)
{
    const Target *newest = NULL;
    for (const Target *target = target_table; target->name; target++)
        newest = target->api == TARGET_VULKAN ? target : newest;
    return newest;
}
