#version 460
#extension GL_KHR_shader_subgroup_vote : require
// spirv-opt sees that the sum is dead, but not the vote, nor the global that a callee writes.
// RUN: --eliminate-dead-code-aggressive
// CHECK-NOT: %summed
// CHECK-DAG: OpName %voted "voted"
// CHECK-DAG: OpName %stored "stored"
// CHECK-NOT: %summed
layout(binding = 0) buffer Summed { uint value; } summed;
layout(binding = 1) buffer Voted { uint value; } voted;
layout(binding = 2) buffer Stored { uint value; } stored;
uint global;
void remember() { global = stored.value; }
void main()
{
    uint sum = summed.value + 1;
    bool all_agree = subgroupAll(voted.value == 0);
    remember();
}
