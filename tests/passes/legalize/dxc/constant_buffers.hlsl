// dxc: -T cs_6_0 -fspv-target-env=vulkan1.3
// DXC copies them by value, with their layout. One copy becomes a pointer; the list stays.
struct Rows { uint4 rows[4]; };
ConstantBuffer<Rows> near : register(b1), far : register(b2);
RWStructuredBuffer<uint4> results : register(u0);

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
#ifdef TWIN
    results[i] = i & 4 ? far.rows[i & 3] + near.rows[i & 3] : near.rows[i & 3] + far.rows[i & 3];
    results[8 + i] = i & 4 ? far.rows[i & 3] : near.rows[i & 3];
#else
    ConstantBuffer<Rows> chosen = near, list[2];
    if (i & 4)
        chosen = far;
    list[0] = far;
    list[1] = near;
    results[i] = chosen.rows[i & 3] + list[i / 4].rows[i & 3];
    results[8 + i] = chosen.rows[i & 3];
#endif
}
