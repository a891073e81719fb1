#version 460
// Once the calls are gone, only the images themselves can say how they are accessed.
// RUN: -O
// CHECK-DAG: OpDecorate %flags Volatile
// CHECK-DAG: OpDecorate %counts Coherent
// CHECK-NOT: OpFunctionCall
// CHECK: OpLoopMerge
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) uniform uimage2D flags;
layout(binding = 1) uniform uimage2D counts[2];

void wait_for(volatile uimage2D image)
{
    while (imageLoad(image, ivec2(0)).x == 0u) {}
}

void set(coherent uimage2D image) { imageStore(image, ivec2(0), uvec4(1)); }
void pass_on(uimage2D image) { set(image); }

void main()
{
    wait_for(flags);
    pass_on(counts[1]);
}
