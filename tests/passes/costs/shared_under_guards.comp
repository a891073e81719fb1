// Equal divisions under separate guards stay under them, and so do loads of memory that changes.
// RUN: --ssa --simplify --share-code
// VERIFY:
// CHECK: OpSelectionMerge
// CHECK: OpUDiv
// CHECK: OpSelectionMerge
// CHECK: OpUDiv
// CHECK: OpSelectionMerge
// CHECK: OpStore
// CHECK: OpLoad
// CHECK: OpLabel
// CHECK: OpLoad
#version 450
layout(binding = 0) buffer Data { uint data[8]; };
void main() {
    uint a = data[0], b = data[1] & 3, c = data[2] & 7;
    if (b != 0) data[3] = a / b;
    if (b > 1) data[4] = a / b;
    if (a % 2 == 0) { data[c] = 5; data[6] = data[5]; } else data[7] = data[5];
}
