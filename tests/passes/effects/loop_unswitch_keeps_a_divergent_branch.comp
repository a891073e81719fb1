#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
// RUN: --ssa --simplify --dead-code --loop-unswitch
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-NOT: OpLoopMerge
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint data[4]; };
void main() {
    bool odd = gl_LocalInvocationIndex % 2 == 1;
    uint sum = data[gl_LocalInvocationIndex];
    for (uint i = 0; i < 3; i++) {
        if (odd) sum += i;
        sum = subgroupAdd(sum);
    }
    data[gl_LocalInvocationIndex] = sum;
}
