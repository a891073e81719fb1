#version 450
#extension GL_GOOGLE_include_directive : require
// Colours a mesh by its heaviest joint.
#include "common.glsl"

layout(location = 0) in vec3 world_normal;
layout(location = 1) flat in uint main_joint;
layout(location = 0) out vec4 out_color;

void main()
{
    vec3 tint = unpackUnorm4x8(hash(main_joint)).rgb;
    out_color = vec4(tint * remap(safe_normalize(world_normal).y, -1.0, 1.0, 0.3, 1.0), 1.0);
}
