#version 460
// An index past the end gets the last element, and not what lies behind it.
// RUN: --graphics-robust-access
// CHECK: UMin
// REFERENCE: layout(binding = 0) buffer Data { uint table[3], behind[5], results[8]; };
// REFERENCE: void main() { for (uint i = 0; i < 8; i++) results[i] = table[min(i, 2)]; }
layout(binding = 0) buffer Data { uint table[3], behind[5], results[8]; };
void main() { for (uint i = 0; i < 8; i++) results[i] = table[i]; }
