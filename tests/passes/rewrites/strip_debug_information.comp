#version 460
// COMPILE: -gVS
// RUN: --strip-nonsemantic
// RUN-DEBUG: --strip-debug
// VERIFY:
// CHECK-NOT: {{= OpExtInstImport .NonSemantic[.]}}
// CHECK: {{^ *}}OpName %main
// CHECK-NOT: {{= OpExtInst[ ]}}
// DEBUG-NOT: {{OpName|OpString|OpExtInst %void}}
layout(binding = 0) buffer Data { uint value; };
void main() { value++; }
