#version 460
// Plain arithmetic may run after the loop, and so may anything if all leave the loop at once. The
// mode forbids both.
// RUN: -O
// RUN-FIXED: --modify-maximal-reconvergence=add -O
// CHECK: OpLoopMerge [[FIRST:%[0-9]+]]
// CHECK: [[FIRST]] = OpLabel
// CHECK: OpBitReverse
// CHECK: OpLoopMerge [[SECOND:%[0-9]+]]
// CHECK: [[SECOND]] = OpLabel
// CHECK: OpGroupNonUniformIAdd
// FIXED: OpLoopMerge [[FIRST:%[0-9]+]]
// FIXED: OpBitReverse
// FIXED: [[FIRST]] = OpLabel
// FIXED: OpLoopMerge [[SECOND:%[0-9]+]]
// FIXED: OpGroupNonUniformIAdd
// FIXED: [[SECOND]] = OpLabel
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(push_constant) uniform Settings { uint rounds; };
layout(binding = 0) buffer Results { uint results[]; };

void main()
{
    uint x = gl_LocalInvocationIndex;
    for (;; x += 3u)
        if (x > 20u) {
            x = bitfieldReverse(x);
            break;
        }
    for (uint i = 0u;; i++, x *= 5u)
        if (i >= rounds) {
            x = subgroupAdd(x);
            break;
        }
    results[gl_LocalInvocationIndex] = x;
}
