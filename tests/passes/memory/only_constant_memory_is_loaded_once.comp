#version 460
// In SPIR-V 1.0 a storage buffer is Uniform too. `readonly` does not stop others from writing.
// RUN: -O
// ENV: vulkan1.0
// CHECK: OpLoad %float
// CHECK: OpLoad %uint
// CHECK: OpLoad %int
// CHECK: OpImageRead
// CHECK: OpControlBarrier
// CHECK-NOT: OpLoad %float
// CHECK: OpLoad %uint
// CHECK: OpLoad %int
// CHECK: OpImageRead
layout(binding = 0) uniform Constants { float constant; };
layout(binding = 1) coherent buffer Writable { uint writable; vec4 result; };
layout(binding = 2) coherent readonly buffer View { int viewed; };
layout(binding = 3, r32f) coherent readonly uniform image2D picture;
vec4 read_all() { return vec4(constant, writable, viewed, imageLoad(picture, ivec2(0)).x); }
void main()
{
    vec4 before = read_all();
    memoryBarrier();
    barrier();
    result = read_all() * before;
}
