#version 450
// A type that may only be stored can have neither a constant nor a phi.
// RUN: --replace-desc-array-access-using-var-index
// STDERR: ('data') keeps this variable index, since a use of it cannot be repeated
// CHECK: OpSwitch
// CHECK-NOT: OpPhi %half
// CHECK: OpLoad %half
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Data { float16_t narrow; float wide; } data[2];
layout(push_constant) uniform Choice { int index; };
void main() { data[0].wide = data[index].wide + float(data[index].narrow); }
