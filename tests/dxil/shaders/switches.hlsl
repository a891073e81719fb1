// dxc: -T lib_6_8
// Every kind of binding, two that collide, and the values that the -fvk- switches change.

float scale;
cbuffer Camera : register(b0) { float4 eye; };
Texture2D<float4> Albedo : register(t0);
SamplerState Filter : register(s3, space1);
AppendStructuredBuffer<float4> Log : register(u2);
RWTexture2D<float4> Unplaced;

[shader("vertex")]
float4 vertexMain(uint vertex : SV_VertexID, uint instance : SV_InstanceID,
                  float z : ZETA, float w : ALPHA) : SV_Position {
    return float4(vertex, instance, z, w);
}

[shader("pixel")]
float4 pixelMain(float4 position : SV_Position) : SV_Target {
    Texture2D<float4> image = ResourceDescriptorHeap[0];
    SamplerState filtering = SamplerDescriptorHeap[0];
    Log.Append(eye * scale);
    Unplaced[uint2(0, 0)] = image.Sample(filtering, position.xy);
    return Albedo.Sample(Filter, position.xy) * WaveActiveSum(position.w);
}
