#version 460
#extension GL_EXT_bfloat16 : require
// spirv-opt leaves such a module alone, so its binding stays. The code still goes.
// RUN: --eliminate-dead-code-aggressive
// CHECK: %data = OpVariable
// CHECK-NOT: OpLoad
layout(binding = 0) buffer Data { float value; } data;
void main() { bfloat16_t unused = bfloat16_t(data.value); }
