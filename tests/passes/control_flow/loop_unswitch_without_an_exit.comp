#version 460
// RUN: --ssa --simplify --loop-unswitch
// RUN-JOINED: -O --loop-unswitch
// VERIFY:
// CHECK-COUNT-2: OpLoopMerge
// JOINED: OpLoopMerge
layout(binding = 0) buffer Data { uint data[8]; };
layout(push_constant) uniform Push { uint mode; };
void main() {
    bool odd = mode % 2 == 1;
    uint i = 0, seen;
    for (;; i++) {
        seen = data[i];
        if (odd) { if (i == 3) break; } else if (i == 5) return;
        data[i]++;
    }
    data[7] = seen;
}
