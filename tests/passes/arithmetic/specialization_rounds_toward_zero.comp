#version 450
// To the nearest half, 1.0009 would be 1.00098.
// RUN: --spec 0=1.0009 -O
// RUN: --freeze-spec-const --fold-spec-const-op-composite -O
// CHECK: OpStore {{%[0-9]+}} %float_1{{$}}
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4468], 4463, 16); // RoundingModeRTZ 16
layout(constant_id = 0) const float x = 1.0009;
const float16_t h = float16_t(x);
layout(binding = 0) buffer O { float a; };
void main() { a = float(h); }
