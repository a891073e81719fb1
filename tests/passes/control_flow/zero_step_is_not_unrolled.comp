#version 460
// RUN: -O
// CHECK: OpLoopMerge
// CHECK: OpAtomicIAdd
// CHECK-NOT: OpAtomicIAdd
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint count; };
void main()
{
    uint step = 0u;
    [[unroll]] for (uint i = 0u; i < 4u; i += step) {
        if (atomicAdd(count, 1u) > 9u)
            break;
    }
}
