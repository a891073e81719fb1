#version 450
#extension GL_GOOGLE_include_directive : require
// Displaces by a height map. `precise` keeps neighbouring patches free of cracks.
#include "common.glsl"
#include "camera.glsl"

layout(triangles, equal_spacing, ccw) in;
layout(set = 1, binding = 0) uniform sampler2D heights;

layout(location = 0) in vec3 control_position[];
layout(location = 1) in vec2 control_uv[];
layout(location = 2) patch in vec3 center;

layout(location = 0) out vec3 normal;
layout(location = 1) out float altitude;

#define BLEND(v) (gl_TessCoord.x * v[0] + gl_TessCoord.y * v[1] + gl_TessCoord.z * v[2])

float height(vec2 uv)
{
    return textureLod(heights, uv, 0.0).r * 0.2;
}

void main()
{
    precise vec3 position = BLEND(control_position);
    vec2 uv = BLEND(control_uv);
    position.y += height(uv);
    const vec2 delta = vec2(1.0 / 64.0, 0.0);
    normal = safe_normalize(vec3(height(uv - delta.xy) - height(uv + delta.xy), 2.0 * delta.x,
                                 height(uv - delta.yx) - height(uv + delta.yx)));
    altitude = position.y - center.y;
    gl_Position = to_clip(position);
}
