// dxc: -T lib_6_x
Texture2D<float> Light[1] : register(t3);
struct Scale { float by; };
struct Surface { Texture2D<float> map; SamplerState filter; };

export void bump(RWStructuredBuffer<uint> buffer, uint at) { buffer[at] += 100; }

export float shade(Surface surface, ConstantBuffer<Scale> scale, float2 at) {
    return surface.map.SampleLevel(surface.filter, at, 1) * scale.by;
}

export Texture2D<float> brighten(Texture2D<float> map, bool really) {
    if (really) return Light[0];
    return map;
}
