// dxc: -T cs_6_0 -fspv-target-env=vulkan1.3
// Only the accesses move into branches: the sum between them is still of the whole subgroup.
RWStructuredBuffer<uint> even : register(u0), odd : register(u1);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
#ifdef TWIN
    uint sum = WaveActiveSum(i & 1 ? odd[i] : even[i]);
    if (i & 1)
        odd[i] = sum;
    else
        even[i] = sum;
#else
    RWStructuredBuffer<uint> mine = even;
    if (i & 1)
        mine = odd;
    mine[i] = WaveActiveSum(mine[i]);
#endif
}
