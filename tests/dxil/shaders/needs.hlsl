// dxc: -T cs_6_8 -E main
// What a device must have, which variables must be coherent, and images of which only some have atomics.
Texture2DMS<float> Samples : register(t0);
Texture2D<float> Tex : register(t1);
SamplerState Point : register(s2);
ByteAddressBuffer Tiled : register(t3);
RWTexture2D<uint> Images[2] : register(u4);
RWStructuredBuffer<float2> Written : register(u6);
RWStructuredBuffer<uint> Counted : register(u7);
RWTexture2D<float> Read : register(u8);
Texture2D<uint> Bits : register(t9);

[numthreads(64, 1, 1)]
[WaveSize(16, 32)]
void main(uint lane : SV_GroupIndex) {
    uint status, word = Tiled.Load(0, status);
    InterlockedAdd(Images[0][uint2(0, 0)], word);
    InterlockedAdd(Counted[0], Bits.GatherRaw(Point, 0.5).y);
    Images[1][uint2(lane, 0)] = CheckAccessFullyMapped(status);
    Written[lane] = Samples.GetSamplePosition(lane) + Tex.GatherRed(Point, 0, int2(20, 0)).xy + Read[uint2(0, 0)];
}
