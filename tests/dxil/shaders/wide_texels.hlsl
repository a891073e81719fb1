// dxc: -T cs_6_6 -E main
// Typed resources of 64-bit elements, without atomics: each element is two 32-bit components.

RWBuffer<uint64_t> One : register(u0);
RWBuffer<uint64_t2> Two : register(u1);
RWTexture2D<double> Doubles : register(u2);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    One[i] += 0xffffffffull;
    Two[i] = Two[i].yx;
    Doubles[uint2(i, 0)] = 1.5 + i;
}
