#version 460
#extension GL_EXT_samplerless_texture_functions : require
// RUN: --convert-to-sampled-image=0:1
// VERIFY:
// CHECK: OpTypeSampledImage
layout(binding = 0) buffer Data { vec4 result; };
layout(binding = 1) uniform texture2D image;
void main() { result = texelFetch(image, ivec2(1, 2), 0); }
