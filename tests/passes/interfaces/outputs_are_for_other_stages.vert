#version 460
// Alone, a stage cannot know who reads its outputs: all stores stay, also the one that it reads back.
// RUN: -O
// CHECK-DAG: XfbBuffer 0
// CHECK-DAG: OpStore %captured
// CHECK-DAG: OpStore %read_back
// CHECK-DAG: OpStore %{{.*}} %float_4
// CHECK-DAG: OpStore %{{.*}} %float_5
layout(location = 0) in float x;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float captured;
layout(location = 1, component = 2) out float read_back;
void main()
{
    read_back = x;
    captured = read_back * x;
    gl_PointSize = 4.0;
    gl_ClipDistance[0] = 5.0;
}
