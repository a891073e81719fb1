#version 460
// RUN: --eliminate-dead-output-stores=0,3,7
// CHECK-NOT: OpStore %dead
// CHECK: OpStore %live
// CHECK-NOT: OpStore %dead
// CHECK: OpStore %read_back
// CHECK-NOT: OpStore {{.*}} %float_10
// CHECK: OpStore {{.*}} %float_11
// CHECK-NOT: OpStore {{.*}} %float_12
// CHECK: OpStore {{.*}} %float_13
// CHECK: OpStore {{.*}} %float_14
// CHECK: OpStore %captured
// CHECK: OpStore {{.*}} %float_16
// RUN-TESS: --eliminate-dead-output-stores=builtin:0,builtin:8
// TESS-NOT: OpStore %live
// TESS: OpStore %captured
// TESS-NOT: OpStore {{.*}} %float_16
// TESS: OpCompositeConstruct %v4float
// TESS: OpStore
// RUN-NONE: --eliminate-dead-output-stores=
// NONE-NOT: OpStore %live
// NONE: OpStore {{.*}} %float_16
layout(location = 0) out float live;
layout(location = 1) out float dead;
layout(location = 2) out float list[3];
layout(location = 5) out float read_back;
layout(location = 6) out float indexed[2];
layout(location = 8, xfb_buffer = 0, xfb_offset = 0) out float captured;
void main() {
    dead = 1;
    live = 2;
    read_back = 3;
    list[0] = 10;
    list[1] = 11;
    list[2] = 12;
    indexed[1] = 13;
    indexed[gl_VertexIndex] = 14;
    captured = 15;
    gl_PointSize = 16;
    gl_Position = vec4(read_back);
}
