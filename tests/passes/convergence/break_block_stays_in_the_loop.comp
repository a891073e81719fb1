#version 460
// Under maximal reconvergence the ballot sees only the invocations that break in one iteration, so
// its block is not the merge, although that has no other predecessor.
// RUN: -O
// CHECK: OpLoopMerge [[MERGE:%[0-9]+]]
// CHECK: OpGroupNonUniformBallot
// CHECK: OpBranch [[MERGE]]
// CHECK: [[MERGE]] = OpLabel
// CHECK: OpGroupNonUniformBallot
#extension GL_EXT_maximal_reconvergence : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uvec2 values[8]; };
void main() [[maximally_reconverges]]
{
    uint lane = gl_LocalInvocationIndex, together;
    for (uint i = 0u;; i++) {
        if (i == lane / 2u) {
            together = subgroupBallot(true).x;
            break;
        }
    }
    values[lane] = uvec2(together, subgroupBallot(true).x);
}
