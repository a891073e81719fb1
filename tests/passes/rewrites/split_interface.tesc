#version 460
// RUN: --interface-variable-scalar-replacement
// CHECK-DAG: OpDecorate %wide_1 Location 2
// CHECK-DAG: OpDecorate %result_1 Location 2
// CHECK-DAG: %result_1 = OpVariable %_ptr_Output__arr_v4double_uint_3 Output
// CHECK: OpAccessChain %_ptr_Input_v4double %wide_1 %
// CHECK: OpAccessChain %_ptr_Output_v4double %result_1 %
layout(vertices = 3) out;
layout(location = 0) in dvec4 wide[][2];
layout(location = 0) out dvec4 result[][2];
void main() { result[gl_InvocationID] = wide[gl_InvocationID]; }
