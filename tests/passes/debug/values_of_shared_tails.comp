// Debug values neither keep two tails apart nor name what has moved past them.
// COMPILE: -gV
// RUN: -O
// CHECK: OpPhi %uint
// CHECK: = OpBitReverse
// CHECK-NOT: = OpBitReverse
#version 450
layout(binding = 0) buffer Data { uint data[4]; };
void main() {
    uint result;
    if (data[0] == 1) { uint a = bitfieldReverse(data[1] / 3); result = a ^ (a >> 3); }
    else { uint b = bitfieldReverse(data[2] % 5); result = b ^ (b >> 3); }
    data[3] = result;
}
