#version 460
// Only inside the loop do the invocations that sample agree on the descriptor.
// RUN: -O
// RUN: -Os
// RUN: --modify-maximal-reconvergence=remove -O
// VERIFY:
// CHECK: OpLoopMerge [[AFTER:%[0-9]+]]
// CHECK: OpImageSampleExplicitLod
// CHECK: [[AFTER]] = OpLabel
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform sampler2D tex[4];
layout(binding = 1) buffer O { vec4 o[]; };
void main() [[maximally_reconverges]] {
    uint idx = gl_LocalInvocationIndex & 3u;
    vec4 r;
    for (;;) {
        uint first = subgroupBroadcastFirst(idx);
        if (first == idx) {
            r = textureLod(tex[first], vec2(0.3), 0.0);
            break;
        }
    }
    o[gl_GlobalInvocationID.x] = r;
}
