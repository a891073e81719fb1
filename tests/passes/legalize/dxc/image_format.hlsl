// dxc: -T cs_6_0
// The raw module loads the image without its format.
[[vk::image_format("rgba8")]] RWTexture2D<float4> Target : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Target[id] = float4(id / 8.0, 0, 1);
}
