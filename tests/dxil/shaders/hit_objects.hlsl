// dxc: -T lib_6_9
// Hit objects are values: copies live on while others are made, and are rebound apart.
struct [raypayload] Payload { float4 color : read(caller, closesthit, miss) : write(caller, closesthit, miss); };
struct Attributes { float3 normal; };
RaytracingAccelerationStructure Scene : register(t0);
reordercoherent RWStructuredBuffer<float4> Out : register(u1);

RayDesc rayFrom(float3 origin) {
    RayDesc ray = { origin, 0, float3(0, 0, 1), 100 };
    return ray;
}

[shader("raygeneration")]
void single() {
    Payload payload = { 0, 0, 0, 0 };
    dx::HitObject hit = dx::HitObject::TraceRay(Scene, 0, 255, 0, 1, 0, rayFrom(DispatchRaysIndex()), payload);
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    dx::MaybeReorderThread(hit, hit.LoadLocalRootTableConstant(8), 4);
    dx::HitObject::Invoke(hit, payload);
    Out[0] = payload.color + hit.GetObjectToWorld3x4()[1] + hit.GetInstanceID();
}

[shader("raygeneration")]
void nearest() {
    Payload payload = { 0, 0, 0, 0 };
    dx::HitObject best = dx::HitObject::MakeMiss(0, 1, rayFrom(0));
    [loop] for (uint i = 0; i < DispatchRaysDimensions().z; i++) {
        dx::HitObject hit = dx::HitObject::TraceRay(Scene, 0, 255, 0, 1, 0, rayFrom(i), payload);
        if (hit.IsHit() && hit.GetRayTCurrent() < best.GetRayTCurrent()) best = hit;
    }
    dx::HitObject other = best;
    other.SetShaderTableIndex(best.GetShaderTableIndex() + 1);
    dx::HitObject::Invoke(other, payload);
    dx::HitObject::Invoke(best, payload);
    Out[1] = payload.color;
}

[shader("raygeneration")]
void queried() {
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(Scene, 0, 255, rayFrom(1));
    query.Proceed();
    Attributes given = { 1, 2, 3 }, found;
    dx::HitObject hits[2] = { dx::HitObject::FromRayQuery(query, 5, given), dx::HitObject::MakeNop() };
    dx::MaybeReorderThread(DispatchRaysIndex().x, 2);
    dx::HitObject hit = hits[DispatchRaysIndex().y & 1];
    hit.GetAttributes(found);
    Out[2] = float4(found.normal + hit.GetObjectRayOrigin(), hit.GetHitKind());
}
