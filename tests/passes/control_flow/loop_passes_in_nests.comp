#version 460
// COMPILE: -gVS
// RUN: --ssa --simplify --loop-unswitch --loop-peeling --loop-fusion=30 --loop-fission=1 --code-sink
// RUN-JOINED: -O --loop-invariant-code-motion --loop-fusion=30 --loop-unswitch --loop-peeling --loop-fission=1 --code-sink --workaround-1209
// VERIFY:
// CHECK-COUNT-8: OpLoopMerge
// JOINED-COUNT-8: OpLoopMerge
layout(binding = 0) buffer Data { uint a[8], b[8], c[8], total; };
layout(push_constant) uniform Push { uint mode; };
void main() {
    bool odd = mode % 2 == 1;
    uint sum = 0;
    for (uint round = 0; round < 3; round++) {
        uint last = 0;
        for (int i = 0; i < 8; i++) { uint tripled = a[i] * 3; a[i] = tripled + round; }
        for (int i = 0; i < 8; i++) { uint old = c[i]; last += old; b[i] ^= i; }
        if (last % 3 == 0) sum++;
        for (int i = 7; i >= 0; i -= 2) {
            uint doubled = sum * 2;
            if (i == 7) continue;
            switch (a[i] % 3) { case 0: sum += doubled; case 1: sum ^= 9; break; default: continue; }
        }
        uint j = 0;
        do {
            if (odd) { if (b[j] % 16 == 0) return; } else if (c[j] % 4 == 0) break;
            sum += last + j;
        } while (++j < 5);
        sum += j;
    }
    total = sum;
}
