#version 460
// RUN: --struct-packing=Local:std430
// ERROR: it has no offsets
struct Local { float a; };
void main() { Local local; local.a = 1; }
