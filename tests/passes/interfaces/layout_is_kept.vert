#version 460
// Unused members keep their places, and a buffer that is only read does not become NonWritable.
// RUN: -O
// CHECK-NOT: NonWritable
// CHECK-DAG: OpMemberDecorate %Data 0 MatrixStride 16
// CHECK-DAG: OpMemberDecorate %Data 1 Offset 80
// CHECK-DAG: OpMemberDecorate %Data 2 Offset 128
// CHECK-DAG: ArrayStride 16
// CHECK-DAG: Binding 5
// CHECK-DAG: DescriptorSet 2
// CHECK-DAG: Location 3
// CHECK-NOT: NonWritable
// CHECK: %Varyings = OpTypeStruct %v2float %float
layout(set = 2, binding = 5, std140) buffer Data {
    mat4 unused;
    layout(offset = 80) float used[3];
    float last;
};
layout(location = 3) out Varyings { vec2 unwritten; float written; };
void main() { written = used[1]; }
