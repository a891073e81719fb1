#version 460
// RUN: -O
// ENV: vulkan1.1
// CHECK: SpecId 7
// CHECK: OpDecorate %gl_WorkGroupSize BuiltIn WorkgroupSize
// CHECK: %gl_WorkGroupSize = OpSpecConstantComposite
layout(local_size_x_id = 7, local_size_y = 3) in;
void main() {}
