// dxc: -T ps_6_0
// Each member gets a variable and a binding.
struct Material {
    Texture2D albedo;
    SamplerState filter;
};
Material material;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    return material.albedo.Sample(material.filter, uv);
}
