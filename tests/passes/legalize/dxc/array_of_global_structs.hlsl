// dxc: -T ps_6_0
// No descriptor is an array of structs, so the index becomes a choice. The image and the sampler
// are chosen together, so there are three branches and not nine.
struct Material { Texture2D albedo; SamplerState filter; };
Material materials[3];

float4 shade(Material m, float2 uv) { return m.albedo.Sample(m.filter, uv); }

float4 main(float4 at : SV_Position) : SV_Target {
    uint i = uint(at.x + at.y) % 3;
    float2 uv = at.xy * 0.2;
#ifdef TWIN
    float4 all[3] = {shade(materials[0], uv), shade(materials[1], uv), shade(materials[2], uv)};
    return all[i];
#else
    return shade(materials[i], uv);
#endif
}
