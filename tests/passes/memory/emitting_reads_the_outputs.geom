#version 460
// It also leaves them undefined, so storing the same value again is not redundant.
// RUN: -O
// CHECK: OpStore %value %float_1
// CHECK-NEXT: OpEmitVertex
// CHECK-NEXT: OpStore %value %float_1
// CHECK-NEXT: OpEmitVertex
// CHECK-NEXT: OpStore %value %float_2
// CHECK-NEXT: OpEmitVertex
layout(points) in;
layout(points, max_vertices = 3) out;
layout(location = 0) out float value;
void main()
{
    value = 1.0;
    EmitVertex();
    value = 1.0;
    EmitVertex();
    value = 2.0;
    EmitVertex();
}
