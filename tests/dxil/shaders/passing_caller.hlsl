// dxc: -T lib_6_x
// Passes resources to passing_callee, and gets one back.
RWStructuredBuffer<uint> First : register(u0);
RWStructuredBuffer<uint> Second : register(u1);
Texture2D<float> Dark : register(t2);
SamplerState Point : register(s4);
struct Scale { float by; };
ConstantBuffer<Scale> Twice : register(b5);
RWStructuredBuffer<float> Out : register(u6);

struct Surface { Texture2D<float> map; SamplerState filter; };
void bump(RWStructuredBuffer<uint> buffer, uint at);
float shade(Surface surface, ConstantBuffer<Scale> scale, float2 at);
Texture2D<float> brighten(Texture2D<float> map, bool really);

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RWStructuredBuffer<uint> buffers[2] = { First, Second };
    bump(buffers[lane >> 1], lane);
    Surface surface = { brighten(Dark, lane & 1), Point };
    Out[lane] = shade(surface, Twice, float2(lane & 1, lane >> 1) * 0.25 + 0.01) + surface.map.Load(0);
}
