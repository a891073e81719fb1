// Resources in a struct that is returned, kept in a static, and indexed by an unrolled loop.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK-DAG: OpLoad %{{[0-9]+}} %albedo
// CHECK-DAG: OpLoad %{{[0-9]+}} %detail
// CHECK: OpImageSampleExplicitLod
// CHECK: OpImageFetch
struct Material {
    Texture2D maps[2];
    SamplerState filter;
    float scale;
};
Texture2D albedo : register(t1);
Texture2D detail : register(t2);
SamplerState linear_filter : register(s3);
RWStructuredBuffer<float4> results : register(u0);
static Material current;
Material make(float scale)
{
    Material m;
    m.maps[0] = albedo;
    m.maps[1] = detail;
    m.filter = linear_filter;
    m.scale = scale;
    return m;
}
Texture2D pick(Material m, bool second)
{
    if (second)
        return m.maps[1];
    return m.maps[0];
}
float4 tap(Texture2D t, SamplerState s, float2 uv)
{
    return t.SampleLevel(s, uv, 0);
}
float4 shade(Material m, float2 uv)
{
    float4 sum = 0;
    [unroll] for (int i = 0; i < 2; i++)
        sum += tap(m.maps[i], m.filter, uv) * (i + 1);
    return sum * m.scale + pick(m, true).Load(int3(1, 1, 0));
}
[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    current = make(2);
    results[0] = shade(current, results[1].xy);
}
