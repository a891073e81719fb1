// dxc: -T cs_6_0 -E main
// Direct3D makes a UAV write visible to the rest of the group after the barrier, with or without globallycoherent.
RWStructuredBuffer<uint> Shared : register(u0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(64, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Shared[lane] = lane * 3 + 1;
    DeviceMemoryBarrierWithGroupSync();
    Out[lane] = Shared[(lane + 33) & 63];
}
