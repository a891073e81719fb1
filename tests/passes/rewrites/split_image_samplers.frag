#version 460
// Variables, arrays and parameters; both halves keep the binding.
// RUN: --split-combined-image-sampler
// CHECK-DAG: OpDecorate %albedo_image Binding 1
// CHECK-DAG: OpDecorate %albedo_sampler Binding 1
// CHECK-DAG: OpDecorate %layers_image Binding 2
// CHECK-DAG: OpDecorate %layers_sampler DescriptorSet 1
// CHECK: OpFunctionCall %v4float %{{[^ ]+}} %albedo_image %albedo_sampler
// CHECK: OpFunctionParameter
// CHECK-NEXT: OpFunctionParameter
// CHECK: OpSampledImage
// RUN-APART: --split-combined-image-sampler --resolve-binding-conflicts
// APART-DAG: OpDecorate %albedo_image Binding 1
// APART-DAG: OpDecorate %albedo_sampler Binding 2
// APART-DAG: OpDecorate %layers_sampler Binding 3
layout(binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 2) uniform sampler2D layers[3];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec4 look_up(sampler2D map) { return texture(map, uv) / textureSize(map, 0).x; }
void main() { color = look_up(albedo) + look_up(layers[1]) + texture(layers[2], uv); }
