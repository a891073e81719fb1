// -O takes out of a loop what is uniform, but no condition and nothing that needs a vector register.
// RUN: -O
// VERIFY:
// CHECK: OpUDiv
// CHECK: OpLoopMerge
// CHECK-DAG: OpBitReverse
// CHECK-DAG: OpIEqual
// RUN-ALL: --ssa --loop-invariant-code-motion
// ALL-DAG: OpBitReverse
// ALL-DAG: OpIEqual
// ALL: OpLoopMerge
#version 450
layout(local_size_x = 8) in;
layout(push_constant) uniform P { uint a, b; };
layout(binding = 0) buffer Data { uint data[8][4]; };
void main() {
    uint lane = gl_LocalInvocationIndex;
    for (uint i = 0; i < 4; i++) {
        data[lane][i] += a / 7 + bitfieldReverse(lane);
        if (b == 3) data[lane][i] *= i;
    }
}
