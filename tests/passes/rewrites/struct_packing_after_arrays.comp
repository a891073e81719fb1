#version 460
// Only hlslCbuffer puts a member into the last row of an array.
// VAL: --scalar-block-layout
// RUN: --struct-packing=Data:hlslCbuffer
// CHECK: %Data 1 Offset 16{{$}}
// CHECK: %Data 2 Offset 52{{$}}
// RUN-STD140: --struct-packing=Data:std140
// STD140: %Data 2 Offset 64{{$}}
layout(binding = 0, std140) buffer Data { float a, b[3], c; };
void main() { a = c; }
