#version 460
// RUN: --ssa --simplify --dead-code --code-sink
// VERIFY:
// CHECK-NOT: OpIMul
// CHECK: OpLoad %uint
// CHECK: OpShiftLeftLogical
// CHECK: OpBitwiseXor
// CHECK-NOT: OpIMul
// CHECK: OpSelectionMerge
// CHECK: OpAccessChain %_ptr_Uniform_uint
// CHECK: OpIMul
// CHECK: OpLoopMerge
// CHECK-NOT: OpBitwiseXor
layout(binding = 0) buffer Data { uint data[8]; };
layout(binding = 1) uniform Given { uint factor; };
void main() {
    uint before = data[0], product = before * factor, shared_by_both = before << 3;
    uint for_the_loop = before ^ 5;
    data[0] = 1;
    if (data[1] % 2 == 0) data[2] = product + shared_by_both; else data[3] = shared_by_both;
    for (uint i = 4; i < 8; i++) data[i] += for_the_loop;
}
