// Loops without a hint, one marked [loop], and a table of offsets.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpLoopMerge
// CHECK-NOT: OpLoopMerge
// CHECK-COUNT-9: ConstOffset
// CHECK-NOT: Offset
// REFERENCE: layout(binding = 0) uniform texture2D maps[2];
// REFERENCE: layout(binding = 3) uniform sampler s;
// REFERENCE: layout(location = 0) in vec2 uv;
// REFERENCE: layout(location = 0) out vec4 color;
// REFERENCE: #define TAP(x, y) r += textureLodOffset(sampler2D(maps[i], s), uv, 0, ivec2(x, y));
// REFERENCE: #define FETCH(x, y) r += texelFetchOffset(sampler2D(maps[i], s), ivec2(2), 0, ivec2(x, y));
// REFERENCE: void main() { color = vec4(0); for (int i = 0; i < 2; i++) { vec4 r = vec4(0);
// REFERENCE: TAP(1, -1) TAP(2, -1) TAP(1, 0) TAP(2, 0) TAP(1, 1) TAP(2, 1)
// REFERENCE: FETCH(-1, 0) FETCH(2, 1) FETCH(0, -2) color += r; } }
Texture2D maps[2] : register(t0);
SamplerState s : register(s3);
static const int2 TAPS[3] = {int2(-1, 0), int2(2, 1), int2(0, -2)};
float4 tap(Texture2D t, float2 uv, int2 d) { return t.SampleLevel(s, uv, 0, d); }
float4 blur(Texture2D t, float2 uv)
{
    float4 r = 0;
    for (int y = -1; y <= 1; y++)
        [loop] for (int x = 1; x < 4; x *= 2)
            r += tap(t, uv, int2(x, y));
    for (uint k = 0; k < 3; k++)
        r += t.Load(int3(2, 2, 0), TAPS[k]);
    return r;
}
float4 main(float2 uv : UV) : SV_Target
{
    float4 r = 0;
    for (uint i = 0; i < 2; i++)
        r += blur(maps[i], uv);
    return r;
}
