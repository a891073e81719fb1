#version 460
// RUN: --struct-packing=Data:std430
// CHECK: %Data 3 Offset 32{{$}}
// REFERENCE: layout(binding = 0, std430) buffer Data { uint a; uvec3 b; uint c; uvec2 d; };
// REFERENCE: void main() { d = b.xz + c; a = b.y; }
layout(binding = 0) buffer Data {
    uint a;
    layout(offset = 64) uvec3 b;
    layout(offset = 128) uint c;
    layout(offset = 192) uvec2 d;
};
void main() { d = b.xz + c; a = b.y; }
