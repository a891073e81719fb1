#version 460
// target: vulkan1.2
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
// Ambient occlusion by ray queries, with the query passed to a function.
#include "common.glsl"

layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 0) out vec4 out_color;

void traverse(rayQueryEXT query)
{
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) !=
            gl_RayQueryCandidateIntersectionTriangleEXT)
            continue;
        if (rayQueryGetIntersectionBarycentricsEXT(query, false).x > 0.1)
            rayQueryConfirmIntersectionEXT(query);
    }
}

void main()
{
    uint seed = uint(gl_FragCoord.x) * 7919u + uint(gl_FragCoord.y);
    float open = 0.0;
    for (int i = 0; i < 4; i++) {
        rayQueryEXT query;
        vec3 direction = safe_normalize(world_normal + random_direction(seed));
        rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xff, world_position,
                              EPSILON, direction, 2.0);
        traverse(query);
        if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT)
            open += 1.0;
        else
            open += rayQueryGetIntersectionTEXT(query, true) / 2.0;
    }
    out_color = vec4(vec3(open / 4.0), 1.0);
}
