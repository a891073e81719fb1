// RUN: -O
// VERIFY:
// CHECK-NOT: OpPhi
// CHECK: OpLogicalOr
#version 450
layout(binding = 0) buffer Data { uint data[8]; };
void main() {
    uint a = data[0] & 3, b = data[1] & 3, c = data[2];
    if (a > b || c == b) data[3] = 1;
}
