#version 450
#extension GL_GOOGLE_include_directive : require
// Chooses levels from edge lengths. Invocation 0 reads what the others wrote.
#include "camera.glsl"

layout(vertices = 3) out;

layout(location = 0) in Corner {
    vec3 position;
    vec2 uv;
    float unused_weight;
} corners[];

layout(location = 0) out vec3 control_position[];
layout(location = 1) out vec2 control_uv[];
layout(location = 2) patch out vec3 center;

float edge_level(vec3 a, vec3 b)
{
    precise float size = distance(a, b) / (distance((a + b) * 0.5, camera.position) + 1.0);
    return clamp(floor(size * 8.0), 1.0, 6.0);
}

void main()
{
    control_position[gl_InvocationID] = corners[gl_InvocationID].position;
    control_uv[gl_InvocationID] = corners[gl_InvocationID].uv;
    barrier();
    if (gl_InvocationID != 0)
        return;
    float inner = 1.0;
    for (int i = 0; i < 3; i++) {
        float level = edge_level(control_position[(i + 1) % 3], control_position[(i + 2) % 3]);
        gl_TessLevelOuter[i] = level;
        inner = max(inner, level);
    }
    gl_TessLevelInner[0] = inner;
    center = (control_position[0] + control_position[1] + control_position[2]) / 3.0;
}
