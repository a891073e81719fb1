// dxc: -T cs_6_9 -E main
// Uses nothing that shader model 6.9 adds to HLSL.
StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float4> Out : register(u1);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = abs(In[lane]) * 2;
}
