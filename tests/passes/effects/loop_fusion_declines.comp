#version 460
// RUN: --ssa --simplify --dead-code --loop-fusion=20
// VERIFY:
// CHECK-COUNT-4: OpLoopMerge
layout(binding = 0) buffer Data { uint a[9], b[8]; };
void main() {
    uint sum = 0;
    for (int i = 0; i < 8; i++) a[i] *= 3;
    for (int i = 0; i < 8; i++) sum += a[i + 1]; // a later iteration's element
    for (int i = 0; i < 8; i++) b[i] += sum;     // the result of the whole loop
    for (int i = 0; i < 7; i++) b[i] ^= 1;       // another count
}
