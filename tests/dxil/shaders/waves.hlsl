// dxc: -T cs_6_5 -E main
// Wave operations that are built from others, and those in and after a loop that lanes leave.

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint key = (In[i] + i * 5 / 3) % 3, value = i + 1;
    uint4 group = WaveMatch(key);
    Out[i] = group.x;
    Out[i + 32] = WaveMultiPrefixSum(value, group);
    Out[i + 64] = WaveMultiPrefixProduct(value, group);
    Out[i + 96] = WaveMultiPrefixBitXor(value, group);
    Out[i + 128] = WaveMultiPrefixCountBits(i & 1, group);
    for (;;) {
        if (WaveReadLaneFirst(key) == key) {
            Out[i + 160] = WaveActiveSum(value);
            break;
        }
    }
    Out[i + 192] = WaveActiveSum(value);
}
