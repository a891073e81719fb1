// dxc: -T cs_6_0 -E main
// The view has 8 bits a channel, which the type does not say.
RWTexture2D<float4> Image : register(u0);
RWTexture2D<unorm float4> Inverse : register(u1);

[numthreads(4, 2, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    Image[at] = float4(at.x * 0.2, at.y, 2.0, -1.0);
    Inverse[at] = 1 - Inverse[at];
}
