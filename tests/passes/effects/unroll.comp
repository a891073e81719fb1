#version 460
// Only the marked loops go. The inner one's trip count is known once the outer one is unrolled.
// RUN: --ssa --unroll
// VERIFY:
// CHECK-NOT: OpLoopMerge
// CHECK-COUNT-6: OpAtomicIAdd
// CHECK-NOT: OpAtomicIAdd
// CHECK: OpLoopMerge
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint sums[3]; };
void main()
{
    [[unroll]] for (uint i = 0u; i < 3u; i++) {
        [[unroll]] for (uint j = 0u; j <= i; j++)
            atomicAdd(sums[j], i + 1u);
    }
    for (uint i = 0u; i < 3u; i++)
        sums[i] *= 3u;
}
