// dxc: -T ps_6_7 -E main
// Offsets whose meaning differs from that in DXC's own SPIR-V, or that Vulkan lacks.

Texture2D<float4> Image : register(t0);
SamplerState Filter : register(s1);

struct Colors { float4 snapped : SV_Target0; float4 gathered : SV_Target1; float4 moved : SV_Target2; };

Colors main(float4 color : COLOR, nointerpolation uint choice : CHOICE, float4 position : SV_Position) {
    float2 uv = (floor(position.xy) + 0.37) / 16;
    Colors colors;
    colors.snapped = EvaluateAttributeSnapped(color, int2(-4, 3));
    colors.gathered = Image.GatherBlue(Filter, uv, int2(0, 1), int2(2, 0), int2(-1, -1), int2(3, -2));
    colors.moved = Image.SampleLevel(Filter, uv, 0, int2(choice & 1, -1));
    return colors;
}
