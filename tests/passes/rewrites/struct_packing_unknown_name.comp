#version 460
// RUN: --struct-packing=Missing:std430
// ERROR: no struct is named 'Missing'
void main() {}
