#version 460
// RUN: --strip-debug
// COMPILE: -gVS
// CHECK-NOT: {{OpName|OpMemberName|OpSource|OpString|OpLine|NonSemantic|OpExtInst }}
// CHECK: OpStore
layout(binding = 0) buffer Data { uint value; };
void main() { value++; }
