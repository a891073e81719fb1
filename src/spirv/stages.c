#include "spirv/stages.h"

#include "spirv/grammar.h"

static const struct {
    uint32_t model;
    const char *name;
} kinds[STAGE_KIND_COUNT] = {
    [KIND_VERTEX] = {ExecutionModelVertex, "vertex"},
    [KIND_CONTROL] = {ExecutionModelTessellationControl, "tessellation control"},
    [KIND_EVALUATION] = {ExecutionModelTessellationEvaluation, "tessellation evaluation"},
    [KIND_GEOMETRY] = {ExecutionModelGeometry, "geometry"},
    [KIND_TASK] = {ExecutionModelTaskEXT, "task"},
    [KIND_MESH] = {ExecutionModelMeshEXT, "mesh"},
    [KIND_FRAGMENT] = {ExecutionModelFragment, "fragment"},
    [KIND_COMPUTE] = {ExecutionModelGLCompute, "compute"},
    [KIND_KERNEL] = {ExecutionModelKernel, "kernel"},
    [KIND_TASK_NV] = {ExecutionModelTaskNV, "NV task"},
    [KIND_MESH_NV] = {ExecutionModelMeshNV, "NV mesh"},
    [KIND_RAY_GENERATION] = {ExecutionModelRayGenerationKHR, "ray generation"},
    [KIND_INTERSECTION] = {ExecutionModelIntersectionKHR, "intersection"},
    [KIND_ANY_HIT] = {ExecutionModelAnyHitKHR, "any-hit"},
    [KIND_CLOSEST_HIT] = {ExecutionModelClosestHitKHR, "closest-hit"},
    [KIND_MISS] = {ExecutionModelMissKHR, "miss"},
    [KIND_CALLABLE] = {ExecutionModelCallableKHR, "callable"},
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
