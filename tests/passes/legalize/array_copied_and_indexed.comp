// A copy of an array of resources is indexed at run time.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpAccessChain %{{[^ ]+}} %maps %{{[0-9]+$}}
Texture2D maps[4] : register(t1);
SamplerState filter : register(s2);
RWStructuredBuffer<float4> results : register(u0);
cbuffer C : register(b3)
{
    uint which;
};
float4 look(Texture2D all[4], uint i)
{
    return all[i].SampleLevel(filter, 0.5, 0);
}
[numthreads(1, 1, 1)]
void main()
{
    Texture2D copy[4] = maps;
    results[0] = look(copy, which & 3);
}
