// dxc: -T vs_6_0 -pack-optimized
// Vulkan allows no Component on a matrix.
float4 main(float4 p : POSITION, out float2 first[2] : A, out float2x2 second : B) : SV_Position {
    first[0] = p.xy;
    first[1] = p.zw;
    second = float2x2(p.wzyx);
    return p;
}
