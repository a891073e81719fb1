// Khronos' target environments.
#ifndef SPVKIT_COMPAT_TARGETS_HPP
#define SPVKIT_COMPAT_TARGETS_HPP

#include <spirv-tools/libspirv.h>

namespace spvkit
{

struct Target {
    spv_target_env env;
    const char *name;
    uint32_t spirv_minor;  // of the newest SPIR-V that it takes
    uint32_t vulkan_minor; // if it is Vulkan
    const char *description;
};

#define SPVKIT_UNIVERSAL(minor)                                                                    \
    {                                                                                              \
        SPV_ENV_UNIVERSAL_1_##minor, "spv1." #minor, minor, 0, "SPIR-V 1." #minor                  \
    }
#define SPVKIT_CLIENT(env, name, spirv, vulkan, client)                                            \
    {                                                                                              \
        SPV_ENV_##env, name, spirv, vulkan, "SPIR-V 1." #spirv " (under " client " semantics)"     \
    }

// Vulkan's are in the order of what they allow.
inline constexpr Target targets[] = {
    SPVKIT_UNIVERSAL(0),
    SPVKIT_UNIVERSAL(1),
    SPVKIT_UNIVERSAL(2),
    SPVKIT_UNIVERSAL(3),
    SPVKIT_UNIVERSAL(4),
    SPVKIT_UNIVERSAL(5),
    SPVKIT_UNIVERSAL(6),
    SPVKIT_CLIENT(VULKAN_1_0, "vulkan1.0", 0, 0, "Vulkan 1.0"),
    SPVKIT_CLIENT(VULKAN_1_1, "vulkan1.1", 3, 1, "Vulkan 1.1"),
    SPVKIT_CLIENT(VULKAN_1_1_SPIRV_1_4, "vulkan1.1spv1.4", 4, 1, "Vulkan 1.1"),
    SPVKIT_CLIENT(VULKAN_1_2, "vulkan1.2", 5, 2, "Vulkan 1.2"),
    SPVKIT_CLIENT(VULKAN_1_3, "vulkan1.3", 6, 3, "Vulkan 1.3"),
    SPVKIT_CLIENT(VULKAN_1_4, "vulkan1.4", 6, 4, "Vulkan 1.4"),
    SPVKIT_CLIENT(OPENGL_4_0, "opengl4.0", 0, 0, "OpenGL 4.0"),
    SPVKIT_CLIENT(OPENGL_4_1, "opengl4.1", 0, 0, "OpenGL 4.1"),
    SPVKIT_CLIENT(OPENGL_4_2, "opengl4.2", 0, 0, "OpenGL 4.2"),
    SPVKIT_CLIENT(OPENGL_4_3, "opengl4.3", 0, 0, "OpenGL 4.3"),
    SPVKIT_CLIENT(OPENGL_4_5, "opengl4.5", 0, 0, "OpenGL 4.5"),
    SPVKIT_CLIENT(OPENCL_1_2, "opencl1.2", 0, 0, "OpenCL 1.2 Full Profile"),
    SPVKIT_CLIENT(OPENCL_2_0, "opencl2.0", 0, 0, "OpenCL 2.0 Full Profile"),
    SPVKIT_CLIENT(OPENCL_2_1, "opencl2.1", 0, 0, "OpenCL 2.1 Full Profile"),
    SPVKIT_CLIENT(OPENCL_2_2, "opencl2.2", 2, 0, "OpenCL 2.2 Full Profile"),
    SPVKIT_CLIENT(OPENCL_EMBEDDED_1_2, "opencl1.2embedded", 0, 0, "OpenCL 1.2 Embedded Profile"),
    SPVKIT_CLIENT(OPENCL_EMBEDDED_2_0, "opencl2.0embedded", 0, 0, "OpenCL 2.0 Embedded Profile"),
    SPVKIT_CLIENT(OPENCL_EMBEDDED_2_1, "opencl2.1embedded", 0, 0, "OpenCL 2.1 Embedded Profile"),
    SPVKIT_CLIENT(OPENCL_EMBEDDED_2_2, "opencl2.2embedded", 2, 0, "OpenCL 2.2 Embedded Profile"),
};

#undef SPVKIT_UNIVERSAL
#undef SPVKIT_CLIENT

// Null for a value that names no environment.
inline const Target *find_target(spv_target_env env)
{
    for (const Target &target : targets)
        if (target.env == env)
            return &target;
    return nullptr;
}

} // namespace spvkit

#endif
