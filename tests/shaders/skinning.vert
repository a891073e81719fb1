#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Morph targets, then linear or dual quaternion skinning.
#include "common.glsl"
#include "camera.glsl"

layout(constant_id = 0) const bool DUAL_QUATERNIONS = true;
layout(constant_id = 1) const uint MORPH_TARGETS = 2;

struct Joint {
    mat4 matrix;
    vec4 real;
    vec4 dual;
};

struct Vertex {
    vec3 position;
    vec3 normal;
};

layout(set = 1, binding = 0, std430) readonly buffer Skeleton { Joint joints[]; };
layout(set = 1, binding = 1, std430) readonly buffer Morphs {
    vec4 morph_weights;
    Vertex deltas[];
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joint_indices;
layout(location = 3) in vec4 joint_weights;

layout(location = 0) out vec3 world_normal;
layout(location = 1) flat out uint main_joint;
layout(location = 2) out float stretch;

Joint joint(int slot)
{
    return joints[joint_indices[slot] & 15u];
}

void morph(inout Vertex v)
{
    for (uint i = 0u; i < min(MORPH_TARGETS, 4u); i++) {
        if (morph_weights[i] == 0.0)
            continue;
        Vertex delta = deltas[(uint(gl_VertexIndex) * 4u + i) & 63u];
        v.position += delta.position * morph_weights[i] * 0.1;
        v.normal += delta.normal * morph_weights[i];
    }
}

Vertex blend_matrices(Vertex v)
{
    mat4 skin = mat4(0.0);
    [[unroll]] for (int i = 0; i < 4; i++)
        skin += joint(i).matrix * joint_weights[i];
    return Vertex((skin * vec4(v.position, 1.0)).xyz, mat3(skin) * v.normal);
}

Vertex blend_quaternions(Vertex v)
{
    vec4 real = vec4(0.0), dual = vec4(0.0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        Joint j = joint(i);
        float weight = dot(j.real, joint(0).real) < 0.0 ? -joint_weights[i] : joint_weights[i];
        real += j.real * weight;
        dual += j.dual * weight;
    }
    float scale = 1.0 / max(length(real), EPSILON);
    real *= scale;
    dual *= scale;
    vec3 shift = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    return Vertex(rotate(real, v.position) + shift * 0.1, rotate(real, v.normal));
}

void main()
{
    Vertex v = Vertex(position, normal);
    morph(v);
    v = DUAL_QUATERNIONS ? blend_quaternions(v) : blend_matrices(v);
    int heaviest = 0;
    for (int i = 1; i < 4; i++) {
        if (joint_weights[i] > joint_weights[heaviest])
            heaviest = i;
    }
    main_joint = joint_indices[heaviest];
    world_normal = safe_normalize(v.normal);
    stretch = distance(v.position, position);
    gl_Position = to_clip(v.position);
}
