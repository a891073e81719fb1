// dxc: -T lib_6_x
// Traces rays in a scene that passing_tracer chooses.
struct Payload { float shade; };

export float trace(RaytracingAccelerationStructure scene, RayDesc ray) {
    Payload payload = { 0 };
    TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
    dx::HitObject hit = dx::HitObject::TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
    return payload.shade + hit.GetRayTCurrent();
}

export float distanceIn(RaytracingAccelerationStructure scene, RayDesc ray) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 0xFF, ray);
    query.Proceed();
    return query.CommittedRayT();
}

export float levelOf(Texture2D<float> map, SamplerState filter, float2 at) {
    return map.CalculateLevelOfDetail(filter, at);
}

export int truncated(float narrow, double wide) { return int(narrow) + int(wide); }
