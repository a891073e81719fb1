#version 460
// The member that stays keeps its offset. A buffer that is written stays whole.
// RUN: --dead-members
// VERIFY:
// CHECK: OpMemberDecorate %Settings 0 Offset 16
// CHECK-DAG: %Settings = OpTypeStruct %uint{{$}}
// CHECK-DAG: %Data = OpTypeStruct %uint %uint
layout(binding = 0) uniform Settings { vec4 before; uint used; float after; };
layout(binding = 1) buffer Data { uint untouched, result; };
void main() { result = used; }
