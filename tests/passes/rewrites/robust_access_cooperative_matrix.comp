#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
// RUN: --graphics-robust-access
// CHECK: OpCooperativeMatrixLengthKHR
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float value; } data;
void main()
{
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> matrix;
    data.value = matrix[gl_WorkGroupID.x];
}
