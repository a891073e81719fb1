// Under -O a local array, a decided branch, a small result and a triangular nest are each reason
// enough. The last loop has none. Under -Os only the loop that shrinks goes.
// RUN: -O
// VERIFY:
// CHECK-NOT: OpVariable {{.*}} Function
// CHECK: OpLoopMerge {{.*}} Unroll
// CHECK-NOT: OpLoopMerge
// RUN-SIZE: -Os
// SIZE-COUNT-7: OpLoopMerge {{.*}} Unroll
// SIZE-NOT: OpLoopMerge
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { uint d[256]; };
void main() {
    uint kept[24], sum = 0;
    [[unroll]] for (uint i = 0; i < 24; i++) kept[i] = d[i] * d[i + 1];
    [[unroll]] for (uint i = 0; i < 24; i++) sum = sum * 3 + kept[23 - i];
    [[unroll]] for (uint i = 0; i < 30; i++) {
        if (i % 3 == 0) sum ^= d[i]; else sum += d[i + 2];
    }
    [[unroll]] for (uint i = 0; i < 8; i++) sum += d[40 + i];
    [[unroll]] for (uint i = 0; i < 4; i++)
        [[unroll]] for (uint j = 0; j < i; j++) sum += kept[j] * kept[i];
    [[unroll]] for (uint i = 0; i < 2; i++) sum *= sum;
    [[unroll]] for (uint i = 0; i < 100; i++) sum = sum * 5 + d[100 + i];
    d[0] = sum;
}
