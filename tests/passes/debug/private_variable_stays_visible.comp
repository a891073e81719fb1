#version 450
// RUN: -O
// COMPILE: -gV
// CHECK: [[NAME:%[0-9]+]] = OpString "running_total"
// CHECK: [[LOCAL:%[0-9]+]] = OpExtInst {{.*}} DebugLocalVariable [[NAME]]
// CHECK: [[SUM:%[0-9]+]] = OpIAdd
// CHECK: DebugValue [[LOCAL]] [[SUM]]
layout(binding = 0) buffer Data { uint values[2]; };
uint running_total;

void main()
{
    running_total = values[0] + 5u;
    values[1] = running_total;
}
