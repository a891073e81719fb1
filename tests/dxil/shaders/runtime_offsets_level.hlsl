// dxc: -T cs_6_7 -E main
// An offset is in texels of the level that is sampled. Each call below samples level 2 of a 128x128 texture.
Texture2D<float> Tex : register(t0);
StructuredBuffer<int2> Offsets : register(t1);
SamplerState Point : register(s2);
RWStructuredBuffer<float> Out : register(u3);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    int2 offset = Offsets[0];
    float2 uv = 16.25 / 32, step = float2(lane & 1, lane >> 1) / 128;
    float4 a, b;
    a.x = Tex.SampleLevel(Point, uv, 2, offset);
    a.y = Tex.SampleGrad(Point, uv, float2(4, 0) / 128, float2(0, 4) / 128, offset);
    a.z = Tex.SampleBias(Point, uv + step, 2, offset);
    a.w = Tex.SampleLevel(Point, uv, 1.75, offset);
    b.x = Tex.SampleLevel(Point, uv, 2, int2(4, 0));
    b.y = Tex.SampleGrad(Point, uv, float2(4, 0) / 128, float2(0, 4) / 128, int2(4, 0));
    b.z = Tex.SampleBias(Point, uv + step, 2, int2(4, 0));
    b.w = Tex.SampleLevel(Point, uv, 1.75, int2(4, 0));
    if (lane == 0)
        for (uint i = 0; i < 4; i++) {
            Out[i] = a[i];
            Out[i + 4] = b[i];
        }
}
