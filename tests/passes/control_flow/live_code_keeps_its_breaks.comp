#version 460
// The branches do nothing but break and continue, which decides how often the store runs.
// RUN: -O
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-NOT: OpLoopMerge
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[4]; };
void main()
{
    uint lane = gl_LocalInvocationIndex, dead = 0u;
    for (uint i = 0u; i < 6u; i++) {
        for (uint j = 0u; j < i; j++)
            dead += j;
        if (i == lane)
            continue;
        if (i > 1u) {
            if (i == lane + 2u)
                break;
        }
        values[lane] += 1u << i;
    }
}
