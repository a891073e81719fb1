#version 460
// Chains of copies, phis that turn out to be trivial, and constant and unreachable branches.
// RUN: -O
// RUN: --ssa
// VERIFY:
// CHECK-NOT: OpVariable {{.*}} Function
// CHECK: OpPhi
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uvec4 values[4]; };
void main()
{
    uint lane = gl_LocalInvocationIndex, a = lane, b = 1u, c = 2u, same = 5u;
    for (uint i = 0u; i < 3u; i++) {
        uint saved = same;
        for (uint j = 0u; j < lane; j++) {
            uint t = a;
            a = b;
            b = 9u;
            b = c + j;
            c = t;
            if (false)
                same = 0u;
            if (j == i) {
                continue;
                a = 77u;
            }
            same = saved;
            c++;
        }
    }
    values[lane] = uvec4(a, b, c, same);
}
