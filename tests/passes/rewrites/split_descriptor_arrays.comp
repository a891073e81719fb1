#version 460
// Each element gets a variable, used or not.
// RUN: --descriptor-scalar-replacement
// RUN: --descriptor-array-scalar-replacement
// CHECK-DAG: OpName %buffers_2_ "buffers[2]"
// CHECK-DAG: OpName %images_1_ "images[1]"
// CHECK-DAG: OpDecorate %buffers_0_ Binding 4
// CHECK-DAG: OpDecorate %buffers_2_ Binding 6
// CHECK-DAG: OpDecorate %buffers_2_ DescriptorSet 1
// CHECK-DAG: OpDecorate %targets_1_ Restrict
// CHECK-DAG: OpDecorate %images_1_ Binding 11
// CHECK-DAG: OpDecorate %buffers_1_ Binding 5
// CHECK-NOT: %buffers =
// RUN-KEPT: --descriptor-composite-scalar-replacement
// KEPT: %buffers = OpVariable
layout(set = 1, binding = 4) buffer Data { vec4 value; } buffers[3];
layout(binding = 10) uniform sampler2D images[2];
layout(binding = 20, r32f) restrict uniform image2D targets[2];
void main() {
    buffers[2].value = buffers[0].value + textureLod(images[1], vec2(0.5), 0);
    imageStore(targets[1], ivec2(0), vec4(1));
}
