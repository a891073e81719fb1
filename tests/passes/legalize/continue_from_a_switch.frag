// The weight comes from the one case that goes on, so it needs a phi once the others break too.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK-COUNT-3: ConstOffset
// REFERENCE: #extension GL_EXT_samplerless_texture_functions : require
// REFERENCE: layout(binding = 0) uniform texture2D map;
// REFERENCE: layout(location = 0) out vec4 r;
// REFERENCE: void main() { uint me = uint(gl_FragCoord.x); r = vec4(1);
// REFERENCE: for (int i = 0; i < 3; i++) { uint turn = (me + i) % 3;
// REFERENCE: if (turn == 0) r += 2; else if (turn == 1 && me < 8) r *= 4;
// REFERENCE: else if (turn == 1) r = r.x * 2 + texelFetch(map, ivec2(7 + i, 4), 0); } }
Texture2D map : register(t0);
float4 main(float4 at : SV_Position) : SV_Target
{
    uint me = uint(at.x);
    float4 r = 1;
    for (int i = 0; i < 3; i++) {
        float weight;
        switch ((me + i) % 3) {
        case 0: r += 2; continue;
        case 1:
            switch (me / 8) {
            case 0: r *= 4; continue;
            default: weight = r.x * 2; break;
            }
            break;
        default: continue;
        }
        r = weight + map.Load(int3(7, 4, 0), int2(i, 0));
    }
    return r;
}
