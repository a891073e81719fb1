#version 450

layout(push_constant) uniform Object {
    mat4 to_clip;
    mat3 to_world;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 tangent;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec3 world_normal;
layout(location = 1) out vec3 world_tangent;
layout(location = 2) out vec2 surface_uv;

void main()
{
    world_normal = normalize(to_world * normal);
    world_tangent = normalize(to_world * tangent);
    surface_uv = uv;
    gl_Position = to_clip * vec4(position, 1.0);
}
