#version 460
// RUN: --ssa --workaround-1209
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-NOT: OpUnreachable
layout(binding = 0) buffer Data { uint data[8]; };
void main() {
    uint sum = 0;
    for (uint i = 0; i < 7; i++) {
        sum += data[i];
        if (sum % 3 == 0) { sum++; break; } else { continue; }
    }
    data[7] = sum;
}
