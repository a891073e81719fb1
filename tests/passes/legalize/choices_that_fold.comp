// A switch and an unrolled loop choose resources by constants.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpLoad %{{[0-9]+}} %b{{$}}
// CHECK: OpImageFetch
// CHECK: OpLoad %{{[0-9]+}} %a{{$}}
Texture2D a : register(t1);
Texture2D b : register(t2);
RWStructuredBuffer<float4> results : register(u0);
static const bool USE_B = true;
static Texture2D chosen;
void choose(int n)
{
    switch (n) {
    case 0: chosen = a; break;
    case 1: chosen = b; break;
    default: chosen = a;
    }
}
Texture2D last()
{
    Texture2D t = a; [unroll]
    for (int i = 0; i < 3; i++) {
        if (i == 2 && USE_B)
            t = b;
    }
    return t;
}
[numthreads(1, 1, 1)]
void main()
{
    choose(1);
    results[0] = chosen.Load(0);
    choose(0);
    results[1] = chosen.Load(0) + last().Load(0);
}
