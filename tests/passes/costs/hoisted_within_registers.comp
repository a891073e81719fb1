// Two vectors may wait through the loop; the third is computed in it.
// RUN: -O
// VERIFY:
// CHECK: OpBitwiseXor
// CHECK: OpBitwiseXor
// CHECK: OpLoopMerge
// CHECK: OpBitwiseXor
#version 450
layout(binding = 0) buffer Data { uvec4 data[16]; };
void main() {
    uvec4 a = data[0];
    for (uint i = 1; i < 7; i++)
        data[i] = ((data[i] + (a ^ 3u)) * (a ^ 5u)) - (a ^ 9u);
}
