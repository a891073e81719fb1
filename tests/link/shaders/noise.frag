#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"
#include "noise.glsl"

layout(set = 3, binding = 0) uniform sampler2D unused_table;
float unused(vec2 p) { return texture(unused_table, p).x; }
