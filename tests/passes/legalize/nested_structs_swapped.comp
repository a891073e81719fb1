// Resources go through out and inout parameters, and are used in a loop with a return.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpAccessChain %{{[^ ]+}} %maps
// CHECK: OpLoopMerge
// CHECK: OpImageSampleExplicitLod
struct Pair {
    Texture2D map;
    SamplerState filter;
};
struct Layers {
    Pair top;
    Pair bottom;
};
Texture2D maps[4] : register(t1);
SamplerState filter : register(s2);
RWStructuredBuffer<float4> results : register(u0);
cbuffer C : register(b3)
{
    uint which;
};
void fill(out Pair p, uint i)
{
    p.map = maps[i];
    p.filter = filter;
}
float4 tap(Pair p)
{
    Texture2D t = p.map;
    return t.SampleLevel(p.filter, 0.5, 0);
}
void swap(inout Layers l)
{
    Pair t = l.top;
    l.top = l.bottom;
    l.bottom = t;
}
[numthreads(1, 1, 1)]
void main()
{
    Layers l;
    fill(l.top, which & 3);
    fill(l.bottom, 1);
    swap(l);
    for (uint i = 0; i < (which & 7); i++) {
        if (i == 5)
            return;
        results[i] = tap(l.top) - 2 * tap(l.bottom);
    }
}
