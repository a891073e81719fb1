// The two texel pointers look alike, but the variable holds another image the second time.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpImageTexelPointer {{.*}} %first
// CHECK: OpImageTexelPointer {{.*}} %second
// REFERENCE: layout(binding = 0, r32ui) uniform uimage2D first;
// REFERENCE: layout(binding = 1, r32ui) uniform uimage2D second;
// REFERENCE: void main() { imageAtomicAdd(first, ivec2(1), 3); imageAtomicAdd(second, ivec2(1), 5); }
RWTexture2D<uint> first : register(u0);
RWTexture2D<uint> second : register(u1);
[numthreads(1, 1, 1)]
void main()
{
    RWTexture2D<uint> image = first;
    InterlockedAdd(image[uint2(1, 1)], 3);
    image = second;
    InterlockedAdd(image[uint2(1, 1)], 5);
}
