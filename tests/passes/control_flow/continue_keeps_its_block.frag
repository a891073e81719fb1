#version 460
// SPIRV-Cross drops a `continue` that goes straight from a selection's header to its target.
// RUN: -O
// CHECK: OpLoopMerge {{%[0-9]+}} [[CONTINUE:%[0-9]+]]
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional {{%[0-9]+}} [[ARM:%[0-9]+]]
// CHECK-NEXT: [[ARM]] = OpLabel
// CHECK-NEXT: OpBranch [[CONTINUE]]
layout(binding = 0) uniform Lights { int count; vec4 lights[8]; };
layout(location = 0) out vec4 color;

void main()
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; i++) {
        if (lights[i].w < 0.0)
            continue;
        if (lights[i].x > 0.0)
            sum = sin(sum) + lights[i] / sum.yzwx;
    }
    color = sum;
}
