#version 460
// A load through a descriptor index stays in the loop, also when it comes from a function that
// returns there, and so does the copy of an array that is read afterwards.
// RUN: -O
// RUN: -Os
// VERIFY:
// CHECK: OpLoopMerge [[FIRST:%[0-9]+]]
// CHECK: OpLoad %uint
// CHECK: [[FIRST]] = OpLabel
// CHECK: OpLoopMerge [[SECOND:%[0-9]+]]
// CHECK: OpLoad %_arr_v4uint
// CHECK: [[SECOND]] = OpLabel
// CHECK-NOT: OpAccessChain %_ptr_Uniform
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform Table { uint scale; uvec4 rows[4]; } tables[4];
layout(binding = 1) buffer Results { uint results[]; };

uint scale_of(uint index)
{
    for (;;) {
        uint first = subgroupBroadcastFirst(index);
        if (first == index)
            return tables[first].scale;
    }
}

void main()
{
    uint index = gl_LocalInvocationIndex & 3u, scale = scale_of(index);
    uvec4 rows[4];
    for (;;) {
        uint first = subgroupBroadcastFirst(index);
        if (first == index) {
            rows = tables[first].rows;
            break;
        }
    }
    results[gl_LocalInvocationIndex] = rows[scale & 3u].x;
}
