#version 450
// Each local differs from the memory that it was copied from, or may, by the time that it is read.
// RUN: -O
// VERIFY:
// CHECK-DAG: %other_binding = OpVariable
// CHECK-DAG: %past_barrier = OpVariable
// CHECK-DAG: %next_round = OpVariable
// CHECK-DAG: %partly = OpVariable
// CHECK-DAG: %of_descriptors = OpVariable
// CHECK-DAG: %of_members = OpVariable
// CHECK-DAG: %of_coherent = OpVariable
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer A { uint source[4]; uint a, b; };
layout(binding = 1) buffer B { uint rows[4][4]; uint results[4]; };
layout(binding = 2) uniform C { uint value; } many[2];
layout(binding = 3) coherent buffer D { uint watched[4]; };
shared uint tile[4];
void main()
{
    uint lane = gl_LocalInvocationIndex, k = results[lane] & 3u, sum = 0u;
    uint other_binding[4] = source;
    results[lane] = 1u;
    sum += other_binding[k];

    tile[lane] = k;
    barrier();
    uint past_barrier[4] = tile;
    barrier();
    sum += past_barrier[k];

    uint next_round[4] = rows[lane];
    for (uint i = 0u; i <= k; i++) {
        sum = sum * 3u + next_round[k];
        rows[lane][k] += 5u;
    }

    uint partly[4] = uint[](1u, 2u, 3u, 4u);
    for (uint i = 0u; i < 3u; i++)
        partly[i] = source[i];
    uint of_descriptors[2] = uint[](many[0].value, many[1].value), of_members[2] = uint[](a, b);
    sum += partly[k] + of_descriptors[k & 1u] + of_members[k & 1u];
    uint of_coherent[4] = watched;
    results[lane] = sum + of_coherent[k];
}
