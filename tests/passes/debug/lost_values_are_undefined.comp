#version 460
// After its second assignment, which is dead, `level` must not go on showing the first value.
// RUN: -O
// COMPILE: -gV
// CHECK: [[UNDEFINED:%[0-9]+]] = OpUndef %uint
// CHECK: DebugValue [[LEVEL:%[0-9]+]] %uint_7
// CHECK-NOT: OpIMul
// CHECK: DebugValue [[LEVEL]] [[UNDEFINED]]
layout(binding = 0) buffer Data { uint a, b; };
void main()
{
    uint level = 7u;
    a = level;
    level = b * b;
    b = 1u;
}
