// A loop is not unrolled around one that stays, unless all are asked for.
// RUN: -O
// CHECK: OpLoopMerge {{.*}} Unroll
// CHECK: OpLoopMerge {{.*}} None
// CHECK-NOT: OpLoopMerge
// RUN-ALL: --ssa --simplify --unroll
// ALL-COUNT-32: OpLoopMerge {{.*}} None
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { float table[16]; float data[]; };
void main() {
    [[unroll]] for (uint j = 0; j < 32; j++) {
        float x = data[gl_GlobalInvocationID.x * 32 + j];
        int low = 0, high = 15;
        while (high - low > 1) {
            int middle = (low + high) / 2;
            if (x < table[middle]) high = middle; else low = middle;
        }
        data[gl_GlobalInvocationID.x * 32 + j] = table[low];
    }
}
