// dxc: -T cs_6_0
// Each branch has the format of its own image.
[[vk::image_format("rgba8")]] RWTexture2D<float4> coarse : register(u0);
[[vk::image_format("rgba16f")]] RWTexture2D<float4> fine[2] : register(u1);
void paint(RWTexture2D<float4> target, uint i) { target[uint2(i, 0)] = i / 8.0; }
void paint_one(RWTexture2D<float4> targets[2], uint i) { paint(targets[1], i + 8); }

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
#ifdef TWIN
    if (i & 1)
        fine[0][uint2(i, 0)] = i / 8.0;
    else
        coarse[uint2(i, 0)] = i / 8.0;
    fine[1][uint2(i + 8, 0)] = (i + 8) / 8.0;
#else
    RWTexture2D<float4> target = coarse;
    if (i & 1)
        target = fine[0];
    paint(target, i);
    paint_one(fine, i);
#endif
}
