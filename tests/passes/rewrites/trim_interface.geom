#version 460
// RUN: --eliminate-dead-input-components=all --eliminate-dead-output-components
// CHECK-DAG: %list = OpVariable %_ptr_Input__arr__arr_float_uint_2_uint_3 Input
// CHECK-DAG: %result = OpVariable %_ptr_Output__arr_float_uint_1 Output
// CHECK-DAG: %indexed = OpVariable %_ptr_Output__arr_float_uint_4 Output
// CHECK-DAG: = OpTypeStruct %v2float %v3float{{$}}
// RUN-SAFE: --eliminate-dead-input-components
// SAFE: %list = OpVariable %_ptr_Input__arr__arr_float_uint_4_uint_3 Input
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float list[][4];
layout(location = 4) in Block { vec2 a; vec3 b; vec4 c; } block[];
layout(location = 0) out float result[4];
layout(location = 4) out float indexed[4];
void main() {
    result[0] = list[gl_PrimitiveIDIn][1];
    indexed[gl_PrimitiveIDIn] = block[2].b.x;
    gl_Position = gl_in[0].gl_Position;
    EmitVertex();
}
