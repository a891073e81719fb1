#version 450

layout(binding = 0) uniform sampler2D albedo;

layout(location = 0) in vec3 world_normal;
layout(location = 1) in vec3 world_tangent;
layout(location = 2) in vec2 surface_uv;

layout(location = 0) out vec4 color;

// A stub, which linking replaces.
vec3 shade(vec3 base, vec3 normal, vec3 tangent)
{
    return base;
}

void main()
{
    color = vec4(shade(texture(albedo, surface_uv).rgb, world_normal, world_tangent), 1.0);
}
