// dxc: -T cs_6_5 -fspv-target-env=vulkan1.3 -fspv-debug=vulkan
RaytracingAccelerationStructure world : register(t1), sky : register(t2);
RWStructuredBuffer<float> distances : register(u0);
RaytracingAccelerationStructure scene_for(uint i) { if (i & 1) return sky; return world; }

float trace(RaytracingAccelerationStructure scene, uint i) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    RayDesc ray = {float3(0.1, 0.05 * i, -4), 0, float3(0, 0, 1), 99};
    query.TraceRayInline(scene, 0, 255, ray);
    query.Proceed();
    return query.CommittedStatus() ? query.CommittedRayT() : -1;
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
#ifdef TWIN
    distances[i] = i & 1 ? trace(sky, i) : trace(world, i);
#else
    distances[i] = trace(scene_for(i), i);
#endif
}
