#version 460
// RUN: --eliminate-dead-output-stores=1
// CHECK-NOT: OpStore {{.*}} %float_10
// CHECK: OpStore {{.*}} %float_11
// CHECK: OpStore {{.*}} %float_12
// CHECK-NOT: OpStore {{.*}} %float_13
// CHECK: OpStore
layout(vertices = 3) out;
layout(location = 0) out Block { float dead, live, shared_between; } block[];
void main() {
    block[gl_InvocationID].dead = 10;
    block[gl_InvocationID].live = 11;
    block[gl_InvocationID].shared_between = 12;
    gl_out[gl_InvocationID].gl_PointSize = 13;
    barrier();
    gl_TessLevelOuter[0] = block[0].shared_between;
}
