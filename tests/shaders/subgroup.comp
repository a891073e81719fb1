#version 450
// target: vulkan1.1
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
// The same subgroup operations under different sets of active invocations.
layout(local_size_x = 32) in;
layout(set = 0, binding = 0, std430) readonly buffer Keys { uint keys[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Results { uvec4 results[]; };

uint rank_among_equals(uint key)
{
    uvec4 equals = subgroupBallot(true);
    for (int bit = 0; bit < 2; bit++) {
        bool set = ((key >> bit) & 1u) != 0u;
        uvec4 ballot = subgroupBallot(set);
        equals &= set ? ballot : ~ballot;
    }
    return subgroupBallotExclusiveBitCount(equals);
}

void main()
{
    uint key = keys[gl_GlobalInvocationID.x] + gl_GlobalInvocationID.x * 7u;
    uvec4 result = uvec4(subgroupAdd(key), 0u, rank_among_equals(key), subgroupShuffleXor(key, 1u));
    if ((key & 1u) == 0u)
        result.y = subgroupAdd(key);
    else
        result.y = subgroupAny(key > 9u) ? subgroupMax(key) : subgroupExclusiveXor(key);
    results[gl_GlobalInvocationID.x] = result;
}
