#version 460
// target: vulkan1.2
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
// Shades a hit with a callable texture and a shadow ray.
#include "common.glsl"
#include "path.glsl"

layout(shaderRecordEXT) buffer Record {
    vec4 tint;
    vec4 sun;
} record;
layout(location = 0) rayPayloadInEXT Hit hit;
layout(location = 1) rayPayloadEXT Hit probe;
layout(location = 0) callableDataEXT Texel texel;
hitAttributeEXT vec3 object_normal;

bool sees_sun(vec3 from)
{
    probe.distance = 0.0;
    traceRayEXT(scene, gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT, 0xff,
                0, 0, 0, from, EPSILON, record.sun.xyz, 1e4, 1);
    return probe.distance < 0.0;
}

void main()
{
    texel.uv = object_normal.xy;
    texel.color = vec3(1.0);
    executeCallableEXT(gl_InstanceCustomIndexEXT & 1, 0);
    hit.albedo = texel.color * record.tint.rgb;
    hit.normal = safe_normalize(mat3(gl_ObjectToWorldEXT) * object_normal);
    hit.distance = gl_HitTEXT;
    hit.emission = vec3(0.0);
    float facing = dot(hit.normal, record.sun.xyz);
    if (facing > 0.0 && sees_sun(gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_HitTEXT))
        hit.emission = hit.albedo * facing * record.sun.w;
}
