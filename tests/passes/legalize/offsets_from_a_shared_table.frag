// The table stays in memory, since it is also indexed at run time.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK-COUNT-3: ConstOffset
Texture2D map : register(t0);
static const int2 TAPS[3] = {int2(-1, 0), int2(2, 1), int2(0, -2)};
static int2 more[2] = {int2(3, 0), int2(1, 1)};
float4 main(nointerpolation int n : N) : SV_Target
{
    float4 r = TAPS[n].x + more[n].y;
    for (int i = 0; i < 3; i++)
        if (r.x > 0)
            r += map.Load(int3(2, 2, 0), TAPS[i] + more[i & 1]);
    return r;
}
