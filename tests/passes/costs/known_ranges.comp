#version 450
// Nothing can come to `spare`.
// RUN: -O
// VERIFY:
// CHECK-NOT: spare
layout(local_size_x = 8) in;
layout(constant_id = 0) const uint OPTIONS = 0u;
layout(binding = 0) buffer Data { uint words[8]; int numbers[8]; };
layout(binding = 1) buffer Spare { uint spare; };
void main()
{
    uint lane = gl_LocalInvocationIndex, x = words[lane], sum = 0u;
    int n = numbers[lane];
    if (lane >= 8u || gl_LocalInvocationID.y != 0u) sum += spare;
    if (x % 5u > 4u || x >> 28 == 16u || (x << 2 & 3u) != 0u || x * 6u + 1u == 8u) sum += spare;
    if (clamp(n, -2, 5) * 3 < -6 || bitfieldExtract(x, 4, 3) > 7u) sum += spare;
    if (((OPTIONS | 4u) & 4u) == 0u) sum += spare;
    if (any(equal((uvec2(x, n) | uvec2(1u, 2u)) & uvec2(1u, 2u), uvec2(0u)))) sum += spare;
    if (n > 3 && numbers[lane] < 9) { if (n < 2 || n == 9) sum += spare; sum++; }
    if ((x & 8u) != 0u) { if ((x & 12u) == 0u) sum += spare; sum *= 3u; }

    uint limited = x, flags = 16u;
    if (limited > 7u) { limited = 7u; sum += 5u; }
    if (limited == 8u) sum += spare;
    for (int i = 0; i < (n & 7); i++) {
        if (i < 0 || i >= 7 || (flags & 16u) == 0u) sum += spare;
        flags |= uint(i);
    }
    switch (x & 6u) {
    case 0u: sum += flags; break;
    case 1u: sum += spare;
    case 2u: sum ^= 5u;
    case 4u: sum *= 7u; break;
    case 6u: sum -= 1u; break;
    default: sum += spare;
    }
    words[lane] = sum;
}
