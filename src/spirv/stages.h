/* Shader stages: execution models, numbered densely and gathered into sets. */
#ifndef SPVKIT_SPIRV_STAGES_H
#define SPVKIT_SPIRV_STAGES_H

#include "base/base.h"

/* Those of a graphics pipeline come first, in the order that they run. */
typedef enum StageKind {
    KIND_VERTEX,
    KIND_CONTROL,
    KIND_EVALUATION,
    KIND_GEOMETRY,
    KIND_TASK,
    KIND_MESH,
    KIND_FRAGMENT,
    KIND_COMPUTE,
    KIND_KERNEL,
    KIND_TASK_NV,
    KIND_MESH_NV,
    KIND_RAY_GENERATION,
    KIND_INTERSECTION,
    KIND_ANY_HIT,
    KIND_CLOSEST_HIT,
    KIND_MISS,
    KIND_CALLABLE,
    STAGE_KIND_COUNT
} StageKind;

typedef uint32_t Stages;
enum {
    STAGE_VERTEX = 1 << KIND_VERTEX,
    STAGE_CONTROL = 1 << KIND_CONTROL,
    STAGE_EVALUATION = 1 << KIND_EVALUATION,
    STAGE_GEOMETRY = 1 << KIND_GEOMETRY,
    STAGE_TASK_EXT = 1 << KIND_TASK,
    STAGE_MESH_EXT = 1 << KIND_MESH,
    STAGE_FRAGMENT = 1 << KIND_FRAGMENT,
    STAGE_COMPUTE = 1 << KIND_COMPUTE,
    STAGE_KERNEL = 1 << KIND_KERNEL,
    STAGE_TASK_NV = 1 << KIND_TASK_NV,
    STAGE_MESH_NV = 1 << KIND_MESH_NV,
    STAGE_RAY_GENERATION = 1 << KIND_RAY_GENERATION,
    STAGE_INTERSECTION = 1 << KIND_INTERSECTION,
    STAGE_ANY_HIT = 1 << KIND_ANY_HIT,
    STAGE_CLOSEST_HIT = 1 << KIND_CLOSEST_HIT,
    STAGE_MISS = 1 << KIND_MISS,
    STAGE_CALLABLE = 1 << KIND_CALLABLE,

    ALL_STAGES = (1 << STAGE_KIND_COUNT) - 1,
    STAGES_GRAPHICS = STAGE_COMPUTE - 1,
    STAGES_TESSELLATION = STAGE_CONTROL | STAGE_EVALUATION,
    STAGES_TASK = STAGE_TASK_NV | STAGE_TASK_EXT,
    STAGES_MESH = STAGE_MESH_NV | STAGE_MESH_EXT,
    STAGES_WORKGROUP = STAGE_COMPUTE | STAGES_TASK | STAGES_MESH,
    STAGES_WITH_DERIVATIVES = STAGE_FRAGMENT | STAGE_COMPUTE | STAGE_TASK_EXT | STAGE_MESH_EXT,
    STAGES_HIT = STAGE_INTERSECTION | STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
    STAGES_TRACING = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS,
    STAGES_RAY = STAGES_HIT | STAGES_TRACING | STAGE_CALLABLE
};

/* STAGE_KIND_COUNT for a model that the grammar lacks. */
StageKind stage_kind(uint32_t model);
uint32_t stage_model(StageKind kind);

/* Such as "vertex" or "tessellation control". */
const char *stage_name(StageKind kind);

/* Its VkShaderStageFlagBits; zero if Vulkan has none. */
uint32_t stage_vulkan_bit(StageKind kind);

/* The set of that stage alone; empty for a model that the grammar lacks. */
static inline Stages stage_of(uint32_t model)
{
    return 1u << stage_kind(model) & ALL_STAGES;
}

#endif
