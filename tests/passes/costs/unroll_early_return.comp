// Nothing folds in the copies, so the loop stays and keeps its hint for the driver.
// RUN: -Os
// RUN: -O
// CHECK: OpLoopMerge {{.*}} Unroll
// CHECK: OpStore
// CHECK-NOT: OpStore
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x=64) in;
layout(binding=0) buffer B { float d[]; };
layout(push_constant) uniform P { uint n; };
void main() {
  [[unroll]] for (uint k = 0; k < 256; k++) {
    uint i = gl_WorkGroupID.x * 256 + k;
    if (i >= n) return;
    d[i * 64 + gl_LocalInvocationID.x] *= 2.0;
  }
}
