#version 460
// RUN: --modify-maximal-reconvergence=add --modify-maximal-reconvergence=add
// VERIFY:
// CHECK: OpExtension "SPV_KHR_maximal_reconvergence"
// CHECK: OpExecutionMode %main MaximallyReconvergesKHR
// CHECK-NOT: MaximallyReconvergesKHR
// RUN-REMOVED: --modify-maximal-reconvergence=add --modify-maximal-reconvergence=remove
// REMOVED-NOT: {{maximal_reconvergence|MaximallyReconverges}}
layout(binding = 0) buffer Data { uint value; };
void main() { value++; }
