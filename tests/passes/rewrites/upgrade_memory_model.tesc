#version 460
// The barrier has to say that it orders the outputs: AcquireRelease and OutputMemory.
// RUN: --upgrade-memory-model
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_4104
layout(vertices = 3) out;
layout(location = 0) out float value[];
void main()
{
    value[gl_InvocationID] = 1;
    barrier();
    gl_TessLevelInner[0] = value[0];
}
