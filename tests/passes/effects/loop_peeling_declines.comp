#version 460
// RUN: --ssa --simplify --dead-code --loop-peeling
// VERIFY:
// CHECK-COUNT-2: OpLoopMerge
// CHECK-NOT: OpLoopMerge
layout(binding = 0) buffer Data { uint data[8]; };
void main() {
    for (int i = 0; i < 8; i++)
        if (i == 3) data[i]++; // it turns twice
    for (int i = 0; i < 8; i++) {
        if (data[i] % 4 == 0) break; // a second way out
        if (i < 2) data[i]++;
    }
}
