#version 450
// The shape that other optimizers leave for early returns ends as plain selects.
// RUN: -O
// VERIFY:
// CHECK-NOT: OpSwitch
// CHECK-COUNT-2: OpSelect
// CHECK-NOT: OpBranch
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint x, result[4]; };

void main()
{
    uint v = x + gl_LocalInvocationIndex, r;
    switch (0) {
    default:
        if (v % 3u == 0u) { r = 1u; break; }
        if (v > 40u) { r = 2u; break; }
        r = v + 7u;
    }
    result[gl_LocalInvocationIndex] = r;
}
