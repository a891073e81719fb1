#version 460
// The copies are indexed dynamically, after their sources have changed. The buffer's array has a
// stride, so it is not of the local array's type.
// RUN: -O
// VERIFY:
// CHECK: OpVariable {{.*}} Function
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint rows[4][3]; uint results[4]; };
void main()
{
    uint lane = gl_LocalInvocationIndex;
    uint from_buffer[3] = rows[lane];
    rows[lane][lane % 3u] += 100u;
    uint from_local[3] = from_buffer;
    uint sum = 0u;
    for (uint i = 0u; i < 3u; i++) {
        sum = sum * 7u + from_local[(i + lane) % 3u] + from_buffer[i];
        from_buffer[(i + lane + 1u) % 3u] += 1000u;
    }
    results[lane] = sum;
}
