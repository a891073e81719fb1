// Loops whose trips have a bound, but no count that their test alone would give.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK-NOT: Lod|Offset
// REFERENCE: #extension GL_EXT_samplerless_texture_functions : require
// REFERENCE: layout(binding = 0) uniform texture2D map;
// REFERENCE: layout(location = 0) out vec4 r;
// REFERENCE: #define TAP(o) r = r * 0.5 + texelFetch(map, ivec2(7, 4) + o, 0)
// REFERENCE: const ivec2 TAPS[3] = {ivec2(-1, 0), ivec2(2, 1), ivec2(0, -2)};
// REFERENCE: void main() { int me = int(gl_FragCoord.x); r = vec4(0);
// REFERENCE: for (int i = 0; i < 4 && r.x < 0.7; i++) TAP(ivec2(i, 1));
// REFERENCE: for (int i = 0; i < min(me, 3); i++) TAP(TAPS[i]);
// REFERENCE: for (int i = 0; i < 4; i++) if ((me >> i & 1) == 0) TAP(ivec2(i, 0));
// REFERENCE: for (int i = 0; i < 4; i++) TAP(ivec2(i & 1, i >> 1));
// REFERENCE: for (int i = 0; i < 4; i++) TAP(ivec2(i >> 1, i & 1)); }
Texture2D map : register(t0);
static const int2 TAPS[3] = {int2(-1, 0), int2(2, 1), int2(0, -2)};
#define TAP(o) r = r * 0.5 + map.Load(int3(7, 4, 0), o)
float4 main(float4 at : SV_Position) : SV_Target
{
    uint me = uint(at.x);
    float4 r = 0;
    for (int i = 0; i < 4 && r.x < 0.7; i++)
        TAP(int2(i, 1));

    for (int j = 0; j < int(min(me, 3)); j++)
        TAP(TAPS[j]);

    int k = 0;
    while (k < 4) {
        if (me >> k & 1) {
            k++;
            continue;
        }
        TAP(int2(k++, 0));
    }

    int2 o;
    for (o.y = 0; o.y < 2; o.y++)
        for (o.x = 0; o.x < 2; o.x++)
            TAP(o);

    for (int x = 0, y = 0; x < 2;) {
        TAP(int2(x, y));
        if (++y == 2) {
            y = 0;
            x++;
        }
    }
    return r;
}
