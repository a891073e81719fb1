// An atomic on an image parameter has to point at the resource.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpImageTexelPointer %_ptr_Image_uint %img 
RWStructuredBuffer<uint> a : register(u0);
RWStructuredBuffer<uint> b : register(u1);
groupshared uint tile[4];
RWTexture2D<uint> img : register(u2);
void bump(RWTexture2D<uint> t)
{
    uint o;
    InterlockedAdd(t[uint2(0, 0)], 1, o);
    a[3] = o;
}
void inc(inout uint x)
{
    x++;
}
[numthreads(1, 1, 1)]
void main()
{
    tile[1] = a[2];
    inc(tile[1]);
    inc(b[0]);
    a[1] = tile[1];
    bump(img);
}
