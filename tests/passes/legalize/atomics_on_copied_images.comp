// The images of atomics come from a struct, and from a copied array that is indexed at run time.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: [[FIRST:%[0-9]+]] = OpAccessChain %{{[^ ]+}} %images %{{[0-9]+$}}
// CHECK: OpImageTexelPointer %_ptr_Image_uint [[FIRST]]
// CHECK: [[SECOND:%[0-9]+]] = OpAccessChain %{{[^ ]+}} %images %{{[0-9]+$}}
// CHECK: OpImageTexelPointer %_ptr_Image_uint [[SECOND]]
struct Target {
    RWTexture2D<uint> image;
    uint step;
};
RWStructuredBuffer<uint> a : register(u0);
RWTexture2D<uint> images[2] : register(u2);
void bump(RWTexture2D<uint> t, uint n)
{
    uint o;
    InterlockedAdd(t[uint2(0, 0)], n, o);
    a[3] += o;
}
void any(RWTexture2D<uint> all[2], uint i)
{
    uint o;
    InterlockedAdd(all[i][uint2(1, 0)], 1, o);
    a[2] = o;
}
[numthreads(1, 1, 1)]
void main()
{
    Target t;
    t.image = images[a[0] & 1];
    t.step = 3;
    bump(t.image, t.step);
    any(images, a[1] & 1);
}
