#version 460
// Invocations with different selectors need not run a case together; they meet after the switch.
// RUN: -O
// CHECK: OpSelectionMerge [[AFTER:%[0-9]+]] None
// CHECK-NEXT: OpSwitch {{.*}} 1 {{%[0-9]+}} 2
// CHECK: [[AFTER]] = OpLabel
// CHECK: OpGroupNonUniformIAdd
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { uint results[]; };

uint count(uint selector)
{
    switch (selector) {
    case 1u:
    case 2u: break;
    default: return 0u;
    }
    return subgroupAdd(1u);
}

void main() [[maximally_reconverges]]
{
    results[gl_LocalInvocationIndex] = count(gl_LocalInvocationIndex);
}
