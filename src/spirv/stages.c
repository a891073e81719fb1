#include "spirv/stages.h"

#include "spirv/grammar.h"

static const struct {
    uint32_t model;
    const char *name;
    uint32_t vulkan_bit;
} kinds[STAGE_KIND_COUNT] = {
    [KIND_VERTEX] = {ExecutionModelVertex, "vertex", 0x1},
    [KIND_CONTROL] = {ExecutionModelTessellationControl, "tessellation control", 0x2},
    [KIND_EVALUATION] = {ExecutionModelTessellationEvaluation, "tessellation evaluation", 0x4},
    [KIND_GEOMETRY] = {ExecutionModelGeometry, "geometry", 0x8},
    [KIND_TASK] = {ExecutionModelTaskEXT, "task", 0x40},
    [KIND_MESH] = {ExecutionModelMeshEXT, "mesh", 0x80},
    [KIND_FRAGMENT] = {ExecutionModelFragment, "fragment", 0x10},
    [KIND_COMPUTE] = {ExecutionModelGLCompute, "compute", 0x20},
    [KIND_KERNEL] = {ExecutionModelKernel, "kernel", 0},
    [KIND_TASK_NV] = {ExecutionModelTaskNV, "NV task", 0x40},
    [KIND_MESH_NV] = {ExecutionModelMeshNV, "NV mesh", 0x80},
    [KIND_RAY_GENERATION] = {ExecutionModelRayGenerationKHR, "ray generation", 0x100},
    [KIND_INTERSECTION] = {ExecutionModelIntersectionKHR, "intersection", 0x1000},
    [KIND_ANY_HIT] = {ExecutionModelAnyHitKHR, "any-hit", 0x200},
    [KIND_CLOSEST_HIT] = {ExecutionModelClosestHitKHR, "closest-hit", 0x400},
    [KIND_MISS] = {ExecutionModelMissKHR, "miss", 0x800},
    [KIND_CALLABLE] = {ExecutionModelCallableKHR, "callable", 0x2000},
};

StageKind stage_kind(uint32_t model)
{
    uint32_t kind = 0;
    while (kind < STAGE_KIND_COUNT && kinds[kind].model != model)
        kind++;
    return (StageKind)kind;
}

uint32_t stage_model(StageKind kind)
{
    return kinds[kind].model;
}

const char *stage_name(StageKind kind)
{
    return kinds[kind].name;
}

uint32_t stage_vulkan_bit(StageKind kind)
{
    return kind < STAGE_KIND_COUNT ? kinds[kind].vulkan_bit : 0;
}
