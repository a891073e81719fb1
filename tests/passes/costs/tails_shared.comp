// What the arms of a chain end with runs once, on phis of what differs. So do their stores.
// RUN: -O
// VERIFY:
// CHECK: OpPhi %uint
// CHECK: OpBitReverse
// CHECK-NOT: OpBitReverse
// CHECK: OpStore
// CHECK-NOT: OpStore
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uvec4 inputs[16]; };
layout(binding = 1) buffer Out { uint outputs[16]; };
uint mixed(uint a, uint b) { uint r = bitfieldReverse(a * a + 7u); return (r ^ (r >> 3) ^ a) - b; }
void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 v = inputs[i];
    if (v.w % 3 == 0) outputs[i] = mixed(v.x / 5, v.y / 3);
    else if (v.w % 3 == 1) outputs[i] = mixed(v.y % 11, v.z % 13);
    else outputs[i] = mixed(v.z / 7, v.x % 9);
}
