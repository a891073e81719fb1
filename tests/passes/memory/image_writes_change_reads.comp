#version 460
// RUN: -O
// CHECK: OpImageRead
// CHECK: OpImageWrite
// CHECK: OpImageRead
// CHECK: OpImageTexelPointer
// CHECK: OpAtomicIAdd
// CHECK: OpImageRead
layout(binding = 0, r32ui) uniform uimage2D picture;
layout(binding = 1) buffer Result { uvec3 seen; };
uint texel() { return imageLoad(picture, ivec2(0)).x; }
void main()
{
    uint a = texel();
    imageStore(picture, ivec2(0), uvec4(5u));
    uint b = texel();
    imageAtomicAdd(picture, ivec2(0), 1u);
    seen = uvec3(a, b, texel());
}
