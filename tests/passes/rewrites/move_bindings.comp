#version 460
// RUN: --move-bindings=first=0:5,0:5=0:2,Third=3:1
// CHECK-DAG: OpDecorate %first Binding 5
// CHECK-DAG: OpDecorate %alias Binding 2
// CHECK-DAG: OpDecorate %_ Binding 2
// CHECK-DAG: OpDecorate %__0 DescriptorSet 3
// CHECK-DAG: OpDecorate %__0 Binding 1
// RUN-COMPACT: --compact-bindings
// COMPACT-DAG: OpDecorate %first Binding 0
// COMPACT-DAG: OpDecorate %alias Binding 1
// COMPACT-DAG: OpDecorate %_ Binding 1
// COMPACT-DAG: OpDecorate %__0 Binding 0
layout(binding = 2) buffer First { uint a; } first;
layout(binding = 5) buffer Second { uint b; };
layout(binding = 5) buffer Alias { uint c; } alias;
layout(set = 1, binding = 9) buffer Third { uint d; };
void main() { first.a = b + alias.c + d; }
