// dxc: -T cs_6_7 -E main
// Offsets computed at run time, outside [-8, 7].
Texture2D<float> Tex : register(t0);
StructuredBuffer<int2> Offsets : register(t1);
SamplerState Point : register(s2);
RWStructuredBuffer<float> Out : register(u3);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    int2 offset = Offsets[lane];
    float2 uv = 64.25 / 128;
    Out[lane * 6 + 0] = Tex.Sample(Point, uv, offset);
    Out[lane * 6 + 1] = Tex.SampleLevel(Point, uv, 0, offset);
    Out[lane * 6 + 2] = Tex.SampleGrad(Point, uv, 0, 0, offset);
    Out[lane * 6 + 3] = Tex.SampleBias(Point, uv, 0, offset);
    Out[lane * 6 + 4] = Tex.Load(int3(64, 64, 0), offset);
    Out[lane * 6 + 5] = Tex.Gather(Point, uv + 0.5 / 128, offset).w;
}
