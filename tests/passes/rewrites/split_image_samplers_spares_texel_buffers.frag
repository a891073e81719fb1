#version 450
// The descriptor of a texel buffer has no sampler to give a variable to.
// ENV: vulkan1.0
// RUN: --split-combined-image-sampler
// CHECK-NOT: texels_sampler
// CHECK: OpName %picture_sampler
// CHECK-NOT: texels_sampler
layout(binding = 0) uniform samplerBuffer texels;
layout(binding = 1) uniform sampler2D picture;
layout(location = 0) out vec4 colour;
vec4 fetch(samplerBuffer from) { return texelFetch(from, 0); }
void main() { colour = fetch(texels) + texture(picture, vec2(0)); }
