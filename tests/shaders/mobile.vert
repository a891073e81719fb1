#version 310 es
// Reduced precision, as on a phone.
precision mediump float;

layout(set = 0, binding = 0) uniform Sprite {
    highp mat4 transform;
    mediump vec4 tint;
    highp vec4 atlas;
} sprite;

layout(location = 0) in highp vec3 position;
layout(location = 1) in vec2 corner;
layout(location = 2) in lowp vec4 color;
layout(location = 0) out highp vec2 uv;
layout(location = 1) out vec4 tint;

void main()
{
    uv = sprite.atlas.xy + corner * sprite.atlas.zw;
    tint = color * sprite.tint;
    gl_Position = sprite.transform * vec4(position, 1.0);
}
