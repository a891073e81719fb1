// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// ERROR: the offset must be a constant
Texture2D map : register(t0);
float4 main(nointerpolation int n : N) : SV_Target
{
    float4 r = 0;
    for (int i = 0; i < n; i++)
        r += map.Load(int3(7, 4, 0), int2(i, 0));
    return r;
}
