// A 16-bit number that may only be stored cannot be in a phi either, but it is legal.
// RUN: --legalize-hlsl
// CHECK: OpStore
// VERIFY:
#version 460
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Data { uint16_t narrow[2]; uint wide; };
void main() { narrow[1] = uint16_t(wide & 255); }
