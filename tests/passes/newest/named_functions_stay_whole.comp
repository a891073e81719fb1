#version 460
// Functions that a matrix instruction names keep their parameters, and what they use stays listed.
// RUN: -O
// RUN-SMALL: -Os
// CHECK: OpEntryPoint GLCompute {{.*}} %scales
// CHECK: OpCooperativeMatrixLoadTensorNV {{.*}} DecodeFunc|DecodeVectorFunc [[ONE:%[^ ]+]] [[FOUR:%[^ ]+]]
// CHECK: OpCooperativeMatrixPerElementOpEXT {{%[^ ]+ %[^ ]+}} [[SCALE:%[^ ]+]]
// CHECK: [[ONE]] = OpFunction
// CHECK-COUNT-3: OpFunctionParameter
// CHECK: [[FOUR]] = OpFunction
// CHECK-COUNT-3: OpFunctionParameter
// CHECK: [[SCALE]] = OpFunction
// CHECK-COUNT-3: OpFunctionParameter
// SMALL: DecodeFunc|DecodeVectorFunc
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix_decode_vector : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float x[]; };
layout(binding = 1) buffer Scales { float factor; } scales;
layout(buffer_reference) buffer Block { vec4 values; };

float one(const in Block block, const in uint at[2], const in uint within[2])
{
    return block.values[within[1]];
}

vec4 four(const in Block block, const in uint at[2], const in uint within[2])
{
    return block.values;
}

float scale(const in uint row, const in uint column, const in float value)
{
    return value * scales.factor;
}

void main()
{
    coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
    tensorLayoutNV<2> t = setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 1, 4);
    coopMatLoadTensorNV(m, x, 0, t, one, four);
    coopMatPerElementNV(m, m, scale);
    coopMatStoreTensorNV(m, x, 0, t);
}
