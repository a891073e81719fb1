#version 460
// RUN: --interface-variable-scalar-replacement
// STDERR: not split, since an index into it is not a constant
// CHECK-DAG: OpDecorate %basis_1 Location 1
// CHECK-DAG: OpDecorate %grid_3 Location 5
// CHECK-DAG: OpDecorate %grid_3 Flat
// CHECK-DAG: OpDecorate %indexed Location 6
// CHECK-DAG: OpDecorate %colors_1 Location 1
// CHECK: OpLoad %v2float %basis_0
// CHECK: OpLoad %v2float %basis_1
// CHECK: OpLoad %int %grid_2
// CHECK: OpStore %colors_0
// CHECK: OpStore %colors_1
layout(location = 0) in mat2 basis;
layout(location = 2) flat in int grid[2][2];
layout(location = 6) in float indexed[2];
layout(location = 0) out vec2 colors[2];
void main() { colors = vec2[](basis * vec2(1, 2), vec2(basis[1].y, indexed[grid[1][0]])); }
