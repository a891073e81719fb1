#version 460
// The first loop's pointer dominates the second loop, but was made by other groups of invocations.
// RUN: -O
// CHECK-COUNT-2: OpAccessChain %_ptr_Uniform_uint %tables
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform Table { uint scale; } tables[4];
layout(binding = 1) buffer Results { uint results[]; };

void main()
{
    uint index = gl_LocalInvocationIndex & 3u;
    for (;;)
        if (subgroupBroadcastFirst(index) == index) {
            results[gl_LocalInvocationIndex] = tables[index].scale;
            break;
        }
    for (;;)
        if (subgroupBroadcastFirst(index) == index) {
            results[gl_LocalInvocationIndex + 8u] = tables[index].scale;
            break;
        }
}
