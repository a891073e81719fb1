#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

float noise(vec2 p) { return 0.0; }
#include "shade.glsl"
