#version 320 es
// Interfaces, samples and derivatives have to stay at 32 bits.
// RUN: --convert-relaxed-to-half
// CHECK-NOT: RelaxedPrecision
// CHECK: %color = OpVariable %_ptr_Output_v4float
// CHECK: OpImageSampleImplicitLod %v4float
// CHECK: OpDPdx %v4float
// CHECK: OpExtInst %v4half %{{[0-9]+}} Normalize
precision mediump float;
layout(binding = 0) uniform mediump sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = normalize(dFdx(texture(map, uv * 2.0))); }
