#version 460
// target: vulkan1.2
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
// The sky.
#include "common.glsl"
#include "path.glsl"

layout(location = 0) rayPayloadInEXT Hit hit;

void main()
{
    hit.emission = mix(vec3(1.0), vec3(0.4, 0.6, 1.0), saturate(gl_WorldRayDirectionEXT.y));
    hit.distance = -1.0;
}
