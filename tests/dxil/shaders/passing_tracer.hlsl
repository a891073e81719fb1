// dxc: -T lib_6_x
RaytracingAccelerationStructure Near : register(t0);
RaytracingAccelerationStructure Far : register(t1);
Texture2D<float> Map : register(t2);
SamplerState Filter : register(s3);
RWStructuredBuffer<float> Out : register(u4);

float trace(RaytracingAccelerationStructure scene, RayDesc ray);
float distanceIn(RaytracingAccelerationStructure scene, RayDesc ray);
float levelOf(Texture2D<float> map, SamplerState filter, float2 at);
int truncated(float narrow, double wide);

[shader("raygeneration")]
void rays() {
    RayDesc ray = { float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100 };
    Out[0] = trace(Near, ray) + distanceIn(Far, ray);
}

[shader("pixel")]
float pixels(float2 at : TEXCOORD) : SV_Target {
    return levelOf(Map, Filter, at) + truncated(at.x, at.y);
}
