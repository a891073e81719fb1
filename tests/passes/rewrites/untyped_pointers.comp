#version 460
// COMPILE: -gVS
// RUN: --convert-to-untyped
// CHECK-DAG: %data = OpUntypedVariableKHR {{.*}} StorageBuffer %Data
// CHECK-DAG: %push = OpUntypedVariableKHR {{.*}} PushConstant %Push
// CHECK-DAG: %scratch = OpVariable
// CHECK: OpUntypedArrayLengthKHR %uint %Data %data 1
// CHECK: OpUntypedAccessChainKHR {{.*}} %Data %data %int_1
// CHECK: OpAtomicIAdd
layout(binding = 0) buffer Data { uint first, rest[]; } data;
layout(push_constant) uniform Push { uint index; } push;
shared uint scratch;
void main() {
    data.first = data.rest.length() + scratch;
    atomicAdd(data.rest[push.index], 1);
}
