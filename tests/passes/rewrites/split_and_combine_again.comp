#version 460
// RUN: --split-combined-image-sampler "--convert-to-sampled-image=0:1 0:2"
// VERIFY:
// CHECK: %first_image = OpVariable
// CHECK-NOT: OpSampledImage
// RUN-SPLIT: --split-combined-image-sampler
// SPLIT-COUNT-2: = OpSampledImage
layout(binding = 0) buffer Data { vec2 at; vec4 result; };
layout(binding = 1) uniform sampler2D first;
layout(binding = 2) uniform sampler2D others[2];
void main() { result = textureLod(first, at, 0) - textureLod(others[1], at, 0); }
