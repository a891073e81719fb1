#version 460
// One barrier follows a function with two returns; two more are in the arms of a uniform branch.
// RUN: -O
// CHECK-COUNT-3: OpControlBarrier
// CHECK-NOT: OpControlBarrier
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[4]; };
shared uint tile[4];
void fill(uint lane)
{
    tile[lane] = 1u;
    if (lane == 1u)
        return;
    tile[lane] = values[lane];
}
void main()
{
    fill(gl_LocalInvocationIndex);
    barrier();
    if (gl_WorkGroupID.x == 0u)
        barrier();
    else
        barrier();
    values[gl_LocalInvocationIndex] = tile[3u - gl_LocalInvocationIndex];
}
