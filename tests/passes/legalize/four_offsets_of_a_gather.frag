// Constants stay one gather, and offsets that vary become four.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpImageGather {{.*}} ConstOffsets
// CHECK-COUNT-4: OpImageGather {{.*}} Offset %
// REFERENCE: layout(binding = 0) uniform texture2D map;
// REFERENCE: layout(binding = 1) uniform sampler s;
// REFERENCE: layout(location = 0) out vec4 r;
// REFERENCE: #define AT(x, y) textureGatherOffset(sampler2D(map, s), uv, ivec2(x, y), 1).w
// REFERENCE: void main() { vec2 uv = gl_FragCoord.xy * 0.11; int n = int(gl_FragCoord.x) & 3;
// REFERENCE: r = vec4(AT(1, 0), AT(0, 2), AT(3, 3), AT(-1, 0));
// REFERENCE: r -= vec4(AT(n, 0), AT(0, n), AT(1, 1), AT(-2, n)); }
Texture2D map : register(t0);
SamplerState s : register(s1);
float4 main(float4 at : SV_Position) : SV_Target
{
    float2 uv = at.xy * 0.11;
    int n = int(at.x) & 3;
    float4 r = map.GatherGreen(s, uv, int2(1, 0), int2(0, 2), int2(3, 3), int2(-1, 0));
    return r - map.GatherGreen(s, uv, int2(n, 0), int2(0, n), int2(1, 1), int2(-2, n));
}
