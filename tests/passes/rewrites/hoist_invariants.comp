#version 460
// Each value leaves the loops that it does not depend on. What the loop stores to is read again.
// RUN: --ssa --loop-invariant-code-motion
// VERIFY:
// CHECK: OpBitwiseXor
// CHECK: OpLoopMerge
// CHECK: OpIMul
// CHECK: OpLoopMerge
// CHECK: OpLoad
// CHECK: OpStore
layout(push_constant) uniform Settings { uint a, b; };
layout(binding = 0) buffer Data { uint sum; };
void main()
{
    for (uint i = 0; i < 3; i++)
        for (uint j = 0; j < (a & 3); j++)
            sum += (a ^ b) * i + j;
}
