/* Target environments: which client API's rules apply, and which SPIR-V it takes. */
#ifndef SPVKIT_SPIRV_TARGET_H
#define SPVKIT_SPIRV_TARGET_H

#include "base/base.h"

/* As a module's header holds it. API versions use the same form. */
#define VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

typedef enum TargetApi {
    TARGET_UNIVERSAL,
    TARGET_VULKAN,
    TARGET_OPENGL,
    TARGET_OPENCL,
    TARGET_OPENCL_EMBEDDED
} TargetApi;

typedef struct Target {
    const char *name;
    TargetApi api;
    uint32_t api_version;
    uint32_t spirv_version; /* the newest that it takes */
} Target;

/* The default comes first; a NULL name ends the table. */
extern const Target target_table[];

/* NULL if there is none of that name. */
const Target *target_find(const char *name);

const Target *target_newest_vulkan(void);

#endif
