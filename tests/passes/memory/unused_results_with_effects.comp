#version 460
// Two reads of the clock differ, and so do a query's answers before and after a step.
// RUN: -O
// CHECK: OpReadClockKHR
// CHECK: OpAtomicIAdd
// CHECK: OpRayQueryInitializeKHR
// CHECK: OpRayQueryProceedKHR
// CHECK: OpRayQueryGetIntersectionTypeKHR
// CHECK: OpRayQueryProceedKHR
// CHECK: OpRayQueryGetIntersectionTypeKHR
// CHECK: OpReadClockKHR
#extension GL_EXT_ray_query : require
#extension GL_ARB_shader_clock : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Result { uint count, changed; uvec2 time; };
void main()
{
    uvec2 start = clock2x32ARB();
    atomicAdd(count, 1u);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0.0), 0.0, vec3(1.0), 9.0);
    rayQueryProceedEXT(query);
    uint before = rayQueryGetIntersectionTypeEXT(query, true);
    rayQueryProceedEXT(query);
    changed = rayQueryGetIntersectionTypeEXT(query, true) - before;
    time = clock2x32ARB() - start;
}
