#version 460
// A value is not carried across either half of a split barrier.
// RUN: -O
// CHECK: OpStore %s
// CHECK: OpControlBarrierArriveEXT
// CHECK: OpControlBarrierWaitEXT
// CHECK: OpLoad %uint %s
#extension GL_EXT_split_barrier : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint result; };
shared uint s;

void main()
{
    s = 1;
    controlBarrierArrive();
    controlBarrierWait();
    result = s;
}
