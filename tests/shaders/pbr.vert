#version 450
#extension GL_GOOGLE_include_directive : require
// The vertex stage of a forward renderer. pbr.frag does not read the last two outputs.
#include "common.glsl"
#include "camera.glsl"

layout(push_constant) uniform Draw {
    mat4 model;
    vec4 uv_transform;
    float wind;
} draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 color;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 surface_uv;
layout(location = 4) out vec4 vertex_color;
layout(location = 5) out float view_depth;
layout(location = 6) out vec4 previous_clip;
layout(location = 7) out vec2 lightmap_uv;

invariant gl_Position;

vec3 sway(vec3 p, float weight)
{
    float phase = camera.time + dot(p, vec3(0.3, 0.0, 0.7));
    return p + vec3(sin(phase), 0.0, cos(phase * 0.5)) * weight * draw.wind * 0.05;
}

void main()
{
    vec3 world = sway((draw.model * vec4(position, 1.0)).xyz, color.a);
    mat3 normal_matrix = mat3(draw.model);
    world_position = world;
    world_normal = safe_normalize(normal_matrix * normal);
    world_tangent = vec4(safe_normalize(normal_matrix * tangent.xyz), tangent.w);
    surface_uv = uv * draw.uv_transform.xy + draw.uv_transform.zw;
    vertex_color = vec4(from_srgb(color.rgb), 1.0);
    view_depth = -(camera.view * vec4(world, 1.0)).z;
    previous_clip = camera.previous_view_projection * vec4(world, 1.0);
    lightmap_uv = fract(uv * 0.25);
    gl_Position = to_clip(world);
}
