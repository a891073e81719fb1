#version 460
// RUN: --ssa --simplify --dead-code --loop-fission=1
// VERIFY:
// CHECK-COUNT-3: OpLoopMerge
// RUN-JOINED: --ssa --simplify --dead-code --simplify-cfg --loop-fission=1
// JOINED-COUNT-3: OpLoopMerge
// RUN-LIMIT: --ssa --simplify --dead-code --loop-fission=20
// LIMIT: OpLoopMerge
// LIMIT-NOT: OpLoopMerge
layout(binding = 0) buffer Data { uint a[8], b[8], c[8], total; };
void main() {
    uint sum = 0;
    for (int i = 0; i < 8; i++) {
        a[i] *= 3;
        sum += c[i];
        b[i] ^= i;
    }
    total = sum;
}
