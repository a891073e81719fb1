#version 460
// RUN: --ssa --simplify --dead-code --loop-fission=1
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-NOT: OpLoopMerge
layout(binding = 0) buffer Data { uint a[9], b[8]; };
void main() {
    for (int i = 0; i < 8; i++) {
        a[i] = i;
        b[i] = a[8 - i];
    }
}
