#version 460
// RUN: --descriptor-scalar-replacement
// ERROR: cannot be split
layout(binding = 0) buffer Data { uint value; } buffers[3];
void main() { buffers[gl_WorkGroupID.x].value = 1; }
