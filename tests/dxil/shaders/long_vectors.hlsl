// dxc: -T cs_6_9 -E main -enable-16bit-types
// Long and native vectors in buffers, in arithmetic, in a loop, in shared memory and across a wave.
typedef vector<int, 11> Ints;
ByteAddressBuffer In : register(t0);
RWStructuredBuffer<Ints> Out : register(u1);
groupshared Ints Shared[4];

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Ints a = In.Load<Ints>(lane * 44), b = In.Load<Ints>(176);
    uint o = lane * 10;
    Out[o + 0] = select(a > b, a / 3, mad(a, b, 7));
    Out[o + 1] = firstbithigh((vector<uint, 11>)abs(a)) + countbits((vector<uint16_t, 11>)b);
    Out[o + 2] = floor(clamp((vector<float, 11>)a * 0.25, -3, 5));
    Ints sum = 0;
    [loop] for (uint i = 0; i <= lane; i++) {
        sum += a << i;
        sum[(i * 5 + lane) % 11] = a[i + lane];
    }
    Out[o + 3] = sum;
    Shared[lane] = a;
    GroupMemoryBarrierWithGroupSync();
    Out[o + 4] = Shared[lane ^ 1];
    Out[o + 5] = WaveActiveMax(a) + WavePrefixSum(a);
    Out[o + 6] = (int)dot((vector<float, 11>)a, (vector<float, 11>)b) * 4 + any(a > 25) * 2 + all(a != 0);
    Out[o + 7] = WaveMatch((a * 0 + (lane & 1)) * b).x & 15;
    Out[o + 8] = (vector<int64_t, 11>)a * 0x100000001 >> 32;
    Ints mixed = b;
    int4 four = int4(a[0], a[1], a[2], a[3]).wzyx * int4(1, 2, 3, 4);
    mixed[9] = four[lane];
    Out[o + 9] = mixed;
}
