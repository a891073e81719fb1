#version 460
// Each variable index goes, at whatever depth, so that the array can then be split.
// INPUT-VAL: none
// RUN: --before-hlsl-legalization --replace-desc-array-access-using-var-index --descriptor-scalar-replacement
// CHECK: OpSwitch
// CHECK: OpLoad %{{.*}} %images_1__0_
// CHECK: OpLoad %{{.*}} %images_1__2_
layout(binding = 0, r32f) uniform image2D images[2][3];
void main() { imageStore(images[1][gl_WorkGroupID.x], ivec2(0), vec4(1)); }
