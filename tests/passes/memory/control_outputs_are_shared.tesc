#version 460
// RUN: -O
// CHECK: OpStore %total %float_1
// CHECK: OpControlBarrier
// CHECK: OpControlBarrier
// CHECK: OpLoad %float %total
layout(vertices = 3) out;
layout(location = 0) patch out float total;
layout(location = 1) out float seen[];
void main()
{
    total = 1.0;
    barrier();
    if (gl_InvocationID == 1)
        total += 2.0;
    barrier();
    seen[gl_InvocationID] = total;
}
