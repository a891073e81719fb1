#version 460
// RUN: --eliminate-dead-input-components
// VERIFY:
// CHECK-DAG: %cut = OpVariable %_ptr_Input__arr_v4float_uint_2 Input
// CHECK-DAG: %indexed = OpVariable %_ptr_Input__arr_v4float_uint_3 Input
layout(location = 0) in vec4 cut[4];
layout(location = 4) in vec4 indexed[3];
void main() { gl_Position = cut[1] + indexed[gl_VertexIndex % 3]; }
