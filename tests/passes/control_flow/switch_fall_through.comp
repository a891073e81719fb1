#version 460
// Cases that become empty still fall through in order, also by way of the default.
// RUN: -O
// VERIFY:
// CHECK: OpSwitch
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint values[8]; };
void main()
{
    uint lane = gl_LocalInvocationIndex, sum = 1u, dead = 0u;
    for (uint i = 0u; i < 3u; i++) {
        switch (lane + i) {
        case 5u: sum *= 3u;
        case 1u: dead++;
        default: sum += 7u;
        case 2u: dead++;
        case 7u: sum ^= 16u; break;
        case 3u: dead++; continue;
        case 4u: dead++;
        }
        sum += i;
    }
    values[lane] = sum;
}
