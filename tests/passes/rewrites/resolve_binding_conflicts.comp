#version 460
// RUN: --resolve-binding-conflicts
// CHECK: OpDecorate %linear Binding 1
// REFERENCE: layout(binding = 0) uniform texture2D image;
// REFERENCE: layout(binding = 1) uniform sampler linear;
// REFERENCE: layout(binding = 2) buffer Data { vec2 at; vec4 result; };
// REFERENCE: void main() { result = textureLod(sampler2D(image, linear), at, 0); }
layout(binding = 0) uniform sampler linear;
layout(binding = 0) uniform texture2D image;
layout(binding = 1) buffer Data { vec2 at; vec4 result; };
void main() { result = textureLod(sampler2D(image, linear), at, 0); }
