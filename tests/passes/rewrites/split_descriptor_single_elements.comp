#version 460
// An array of one keeps its binding, so the two modules can be run on the same resources.
// RUN: --replace-desc-array-access-using-var-index --descriptor-scalar-replacement
// COMPILE: -gVS
// VERIFY:
// CHECK: OpDecorate %buffers_0_ Binding 2
layout(binding = 2) buffer Data { uint value, result; } buffers[1];
void main() { buffers[gl_WorkGroupID.x].result = buffers[0].value * 3; }
