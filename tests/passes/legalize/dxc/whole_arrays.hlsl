// dxc: -T cs_6_0
// A copy of one array or another becomes a pointer, so its index stays an index.
Texture2D<float4> day[4] : register(t1), night[4] : register(t5);
RWStructuredBuffer<float4> results : register(u0);
float4 inner(Texture2D<float4> list[4], uint i) { return list[NonUniformResourceIndex(i & 3)].Load(0); }
float4 outer(Texture2D<float4> list[4], uint i) {
    return list[NonUniformResourceIndex(i / 2)].Load(0) + inner(list, i);
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
#ifdef TWIN
    uint j = i / 2, k = i & 3;
    if (i > 2)
        results[i] = night[NonUniformResourceIndex(j)].Load(0) + night[NonUniformResourceIndex(k)].Load(0);
    else
        results[i] = day[NonUniformResourceIndex(j)].Load(0) + day[NonUniformResourceIndex(k)].Load(0);
#else
    Texture2D<float4> list[4] = day;
    if (i > 2)
        list = night;
    results[i] = outer(list, i);
#endif
}
