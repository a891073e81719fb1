#version 460
// RUN: --ssa --simplify --dead-code --loop-unswitch
// VERIFY:
// CHECK: OpSelectionMerge
// CHECK-COUNT-4: OpLoopMerge
// CHECK-NOT: OpLoopMerge
// RUN-JOINED: --ssa --simplify --dead-code --simplify-cfg --loop-unswitch -O
// JOINED: OpLoopMerge
layout(binding = 0) buffer Data { uint data[8]; };
layout(binding = 1) uniform Given { uint mode; };
void main() {
    bool odd = mode % 2 == 1, high = (mode & 2) != 0;
    uint sum = 0, i;
    for (i = 0; i < 6; i++) {
        if (odd) { sum += data[i]; if (sum % 5 == 0) break; } else data[i] ^= sum + i;
        if (high) continue;
        sum *= 3;
    }
    data[6] = sum;
    data[7] = i;
}
