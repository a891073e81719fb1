// dxc: -T lib_6_x
// Resources that a select, a local array and a function choose, each lane its own.
RWStructuredBuffer<uint> First : register(u0);
RWStructuredBuffer<uint> Second : register(u1);
Texture2D<float> Dark : register(t2);
Texture2D<float> Light : register(t3);
SamplerState Point : register(s4);
RWStructuredBuffer<float> Out : register(u5);

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RWStructuredBuffer<uint> buffers[2] = { First, Second };
    buffers[lane >> 1][lane] += 100;
    Texture2D<float> chosen = Dark;
    if (lane & 1) chosen = Light;
    Out[lane] = chosen.Sample(Point, float2(lane & 1, lane >> 1) * 0.25 + 0.01);
}
