// dxc: -T ps_6_0
// Neighbouring pixels choose differently. The twin samples both and keeps one.
SamplerState linear_filter : register(s0);
SamplerComparisonState shadow_filter : register(s1);
Texture1D ramp0 : register(t2), ramp1 : register(t3);
Texture2DArray layers0 : register(t4), layers1 : register(t5);
Texture3D fog0 : register(t6), fog1 : register(t7);
Texture2D<float> depth0 : register(t8), depth1 : register(t9);
Texture2D map0 : register(t10), map1 : register(t11);

#ifdef TWIN
#define ADD(Type, a, b, call) { float4 both[2] = {(float4)a.call, (float4)b.call}; sum += both[odd]; }
#else
#define ADD(Type, a, b, call) { Type t = a; if (odd) t = b; sum += t.call; }
#endif

float4 main(float4 at : SV_Position) : SV_Target {
    uint odd = uint(at.x + at.y) & 1;
    float3 p = float3(at.xy * 0.25, 1);
    float4 sum = 0;
    ADD(Texture1D, ramp0, ramp1, Sample(linear_filter, p.x))
    ADD(Texture2DArray, layers0, layers1, Sample(linear_filter, p + float3(0, 0, odd), int2(1, -2)))
    ADD(Texture3D, fog0, fog1, SampleBias(linear_filter, p, -1))
    ADD(Texture2D<float>, depth0, depth1, SampleCmp(shadow_filter, p.xy, 0.5))
    ADD(Texture2D, map0, map1, SampleBias(linear_filter, p.xy, -1, int2(2, 0)))
    ADD(Texture2D, map0, map1, CalculateLevelOfDetail(linear_filter, p.xy))
    return sum;
}
