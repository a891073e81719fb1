#version 460
// RUN: --struct-packing=Data:std430
// CHECK: %Data 3 Offset 80{{$}}
// REFERENCE: layout(binding = 0, std430) buffer Data { uint a[3]; uint b[2][2]; mat2 c[3]; vec2 d; };
// REFERENCE: void main() { a[2] = b[1][1]; d = c[2][1]; }
layout(binding = 0, std140) buffer Data { uint a[3]; uint b[2][2]; mat2 c[3]; vec2 d; };
void main() { a[2] = b[1][1]; d = c[2][1]; }
