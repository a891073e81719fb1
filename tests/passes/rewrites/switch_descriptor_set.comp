#version 460
// RUN: --switch-descriptorset=1:5
// CHECK-DAG: OpDecorate %stays DescriptorSet 0
// CHECK-DAG: OpDecorate %moves DescriptorSet 5
// CHECK-DAG: OpDecorate %moves Binding 1
// REFERENCE: layout(set = 0, binding = 1) buffer A { uint value; } stays;
// REFERENCE: layout(set = 5, binding = 1) buffer B { uint value; } moves;
// REFERENCE: void main() { moves.value = stays.value; }
layout(set = 0, binding = 1) buffer A { uint value; } stays;
layout(set = 1, binding = 1) buffer B { uint value; } moves;
void main() { moves.value = stays.value; }
