#version 460
// The bound is read whenever the loop is entered, so it may be read before. The step is not read if
// the loop does not run, and the division is guarded.
// RUN: -O --loop-invariant-code-motion
// CHECK: OpAccessChain %_ptr_Uniform_uint %bounds
// CHECK: OpLoad
// CHECK-NOT: OpLoad
// CHECK: OpLoopMerge
// CHECK: OpLoad
// CHECK: OpSelectionMerge
// CHECK: OpUDiv
layout(binding = 0) uniform Bounds { uint count; } bounds;
layout(binding = 1) uniform Steps { uint size; } steps;
layout(binding = 2) buffer Results { uint result; };

void main()
{
    uint sum = 0u;
    for (uint i = 0u; i < bounds.count; i++) {
        sum += steps.size;
        if (bounds.count != 3u)
            sum += 1000u / (bounds.count - 3u);
    }
    result = sum;
}
