#version 460
// target: vulkan1.3
#extension GL_EXT_mesh_shader : require
#extension GL_GOOGLE_include_directive : require
// Gives each triangle its own colour.
#include "common.glsl"

layout(location = 0) in vec3 normal;
layout(location = 1) perprimitiveEXT flat in uint primitive_key;
layout(location = 0) out vec4 out_color;

void main()
{
    out_color = vec4(unpackUnorm4x8(hash(primitive_key)).rgb * abs(normal.z), 1.0);
}
