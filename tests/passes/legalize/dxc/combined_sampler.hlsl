// dxc: -T ps_6_0
// The raw module does not record the attribute.
[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D Image;
[[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState Filter;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    return Image.Sample(Filter, uv);
}
