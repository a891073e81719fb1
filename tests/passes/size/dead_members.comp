#version 450
// Uniform blocks lose unused members and keep their offsets. Writable buffers keep all.
// RUN: --dead-members
// RUN-KEEP: --preserve-bindings --dead-members
// VERIFY:
// CHECK: OpMemberName %Settings 0 "used"
// CHECK-NOT: "unused"
// CHECK-DAG: OpMemberDecorate %Settings 0 Offset 16
// CHECK-DAG: OpMemberDecorate %Data 1 Offset 4
// CHECK: %Settings = OpTypeStruct %uint{{$}}
// KEEP: OpMemberName %Settings 0 "unused"
layout(binding = 0) buffer Data { uint spare; uint result; };
layout(binding = 1) uniform Settings { vec4 unused; uint used; float last; };

void main()
{
    result = used;
}
