#version 460
// The second sum is over fewer invocations than the first, and the maximum is not speculated.
// RUN: -O
// VERIFY:
// CHECK: OpGroupNonUniformIAdd
// CHECK: OpBranchConditional
// CHECK-DAG: OpGroupNonUniformIAdd
// CHECK-DAG: OpGroupNonUniformUMax
// CHECK: OpPhi
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uvec2 values[8]; };
void main()
{
    uint lane = gl_LocalInvocationIndex;
    uint everyone = subgroupAdd(lane), some;
    if ((lane & 1u) == 0u)
        some = subgroupAdd(lane);
    else
        some = subgroupMax(lane);
    values[lane] = uvec2(everyone, some);
}
