#version 460
#extension GL_EXT_control_flow_attributes : require
// Any trip count will do, since each copy keeps its exits. Unmarked loops stay.
// RUN: --ssa --loop-unroll-partial=3
// RUN: --loop-unroll-partial=3
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-COUNT-3: OpIMul
// CHECK-NOT: OpIMul
// CHECK: OpLoopMerge
// CHECK: OpBitwiseXor
// CHECK-NOT: OpBitwiseXor
layout(binding = 0) buffer Data { uint count, result; };
void main()
{
    uint x = result, i;
    [[unroll]] for (i = 0; i < (count & 15); i++) {
        if ((x & 7) == 1)
            continue;
        x = x * 3 + i;
        if ((x & 31) == 2)
            break;
    }
    for (uint j = 0; j < 4; j++)
        x ^= x >> j + 1;
    result = x + i;
}
