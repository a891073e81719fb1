#version 460
// The selector is known, but the break inside the `if` still needs the switch's merge.
// RUN: -O
// VERIFY:
// CHECK-NOT: %uint_77
// CHECK: OpStore {{.*}} %uint_5
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[8]; };
void main()
{
    uint lane = gl_LocalInvocationIndex, mode = 1u;
    switch (mode) {
    case 0u:
        values[lane] = 77u;
    case 1u:
        if (lane > 0u) {
            values[lane] += 1u;
            if (lane == 2u)
                break;
        }
        values[lane + 4u] = 5u;
    }
    values[lane] *= 3u;
}
