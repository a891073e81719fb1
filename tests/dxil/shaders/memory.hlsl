// dxc: -T cs_6_6 -E main
// Cast pointers, buffers in several widths, and handles that are kept in an array.

RWByteAddressBuffer Out : register(u1);
groupshared float Cells[8];

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Cells[i] = i;
    GroupMemoryBarrierWithGroupSync();
    float old;
    InterlockedCompareExchangeFloatBitwise(Cells[i], 3.0, 0.5, old);
    GroupMemoryBarrierWithGroupSync();
    Out.Store(4 * i, asuint(Cells[7 - i] + old));

    Out.Store<uint64_t>(32 + 8 * i, 0x1ffffffffull);
    Out.InterlockedAdd64(32 + 8 * i, i);

    StructuredBuffer<uint> sources[2];
    sources[0] = ResourceDescriptorHeap[3];
    sources[1] = ResourceDescriptorHeap[1];
    Out.Store(96 + 4 * i, sources[i & 1][i]);
}
