// dxc: -T cs_6_7 -E main
// Between two levels, an offset counts texels of each. The second of each pair is constant.
Texture2D<float> Tex : register(t0);
Texture3D<float> Volume : register(t1);
SamplerState Filter : register(s2);
RWStructuredBuffer<float2> Out : register(u3);

[numthreads(1, 1, 1)]
void main() {
    int3 offset = int3(Out[0], Out[1].x);
    Out[0] = float2(Tex.SampleLevel(Filter, 0.4, 0.3, offset.xy), Tex.SampleLevel(Filter, 0.4, 0.3, int2(3, -2)));
    Out[1] = float2(Volume.SampleLevel(Filter, 0.4, 0.6, int3(1, 0, offset.z)),
                    Volume.SampleLevel(Filter, 0.4, 0.6, int3(1, 0, -7)));
}
