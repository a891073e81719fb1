#version 460
// RUN: --ssa --simplify --dead-code --loop-fusion=20
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-NOT: OpLoopMerge
// RUN-JOINED: --ssa --simplify --dead-code --simplify-cfg --loop-fusion=20
// JOINED: OpLoopMerge
// JOINED-NOT: OpLoopMerge
// RUN-LIMIT: --ssa --simplify --dead-code --loop-fusion=1
// LIMIT-COUNT-3: OpLoopMerge
layout(binding = 0) buffer Data { uint a[8], b[8], total; };
void main() {
    uint sum = 0;
    for (int i = 0; i < 8; i++) a[i] *= 3;
    for (int i = 0; i < 8; i++) b[i] += a[i];
    for (int i = 0; i < 8; i++) sum += b[i];
    total = sum;
}
