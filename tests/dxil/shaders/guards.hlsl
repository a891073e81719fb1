// dxc: -T cs_6_6 -E main
// What Direct3D defines and SPIR-V does not. Tables keep DXC from folding it.

RWStructuredBuffer<uint> Out : register(u0);

// NaN, infinity, -infinity, -1.5, 2^31, 2^32, 1 + 2^-10 - 2^-23, 70000.
static const uint Floats[8] = { 0x7fc00000, 0x7f800000, 0xff800000, 0xbfc00000,
                                0x4f000000, 0x4f800000, 0x3f801fff, 0x4788b800 };
static const int Dividends[8] = { 7, -7, 7, -7, 0, 9, 65535, 40000 };
static const int Divisors[8] = { 3, 3, -3, -3, 0, 0, 2, 7 };

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float x = asfloat(Floats[i]);
    int a = Dividends[i], b = Divisors[i];
    uint at = i;
    Out[at] = uint(x);
    Out[at += 8] = int(x);
    Out[at += 8] = uint(uint64_t(x) >> 1);
    Out[at += 8] = uint(int64_t(x) >> 32);
    Out[at += 8] = asuint(saturate(x));
    Out[at += 8] = asuint(min(x, 2.0));
    Out[at += 8] = i ? f32tof16(x) : 0;
    Out[at += 8] = uint(a) / uint(b);
    Out[at += 8] = uint(a) % uint(b);
    Out[at += 8] = a % (b | (b == 0));
    Out[at += 8] = firstbithigh(uint64_t(uint(a)) << (8 * i));
    Out[at += 8] = firstbithigh(int64_t(a) << (6 * i));
    Out[at += 8] = firstbitlow(uint64_t(uint(a)) << (8 * i));
}
