#version 460
// Equal defaults are not merged, nothing is decided by a default, and the array is not split.
// RUN: -O
// CHECK-DAG: %ON = OpSpecConstantTrue
// CHECK-DAG: %COUNT = OpSpecConstant %uint 2
// CHECK-DAG: %OTHER = OpSpecConstant %uint 2
// CHECK-DAG: %SCALE = OpSpecConstant %float 1
// CHECK: OpVariable %_ptr_Function__arr_uint_COUNT
// CHECK: OpLoopMerge
// CHECK: OpBranchConditional %ON
// CHECK: OpFMul %float {{.*}}%SCALE
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 0) const bool ON = true;
layout(constant_id = 1) const uint COUNT = 2u;
layout(constant_id = 2) const uint OTHER = 2u;
layout(constant_id = 3) const float SCALE = 1.0;
layout(binding = 0) buffer Data { uint a; float b; };
void main()
{
    uint array[COUNT];
    [[unroll]] for (uint i = 0u; i < COUNT; i++)
        array[i] = i + OTHER;
    a = array[1];
    if (ON)
        b *= SCALE;
}
