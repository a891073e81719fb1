#version 460
// RUN: --ssa --simplify --dead-code --loop-peeling
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-NOT: OpStore
// CHECK: OpLoopMerge
// CHECK-NOT: {{OpSelectionMerge|OpIMul}}
// CHECK: OpLoopMerge
// CHECK-NOT: {{OpSelectionMerge|OpLoopMerge}}
// RUN-LIMIT: --ssa --simplify --dead-code --loop-peeling --loop-peeling-threshold=5
// LIMIT: OpLoopMerge
// LIMIT-NOT: OpLoopMerge
// RUN-JOINED: --ssa --simplify --dead-code --simplify-cfg --loop-peeling -O
// JOINED: OpLoopMerge
layout(binding = 0) buffer Data { uint data[9]; };
void main() {
    uint sum = 1;
    for (int i = 0; i < 8; i++) {
        if (i < 2) sum += data[i]; else data[i] += sum;
        if (i == 7) sum *= 3;
    }
    data[8] = sum;
}
