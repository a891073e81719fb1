// dxc: -T cs_6_0
// Statics start as null though they hold resources, and functions that ask to stay calls share them.
Texture2D<uint> A : register(t0);
Texture2D<uint> B : register(t1);
RWStructuredBuffer<uint> Even : register(u2);
RWStructuredBuffer<uint> Odd : register(u3);

#ifndef TWIN
struct Source {
    Texture2D<uint> maps[2];
    uint reads;
};
static Source current;

uint read(uint i) { return current.maps[i][uint2(1, 1)] + current.reads++; }
[noinline] uint both() { return 3 * read(0) + read(1); }
[noinline] RWStructuredBuffer<uint> target(uint me) {
    if (me & 1)
        return Odd;
    return Even;
}
#endif

[numthreads(4, 1, 1)]
void main(uint me : SV_GroupIndex) {
#ifdef TWIN
    uint a = A[uint2(1, 1)], b = B[uint2(1, 1)], sum = (me & 2 ? 3 * b + a : 3 * a + b) + 1;
    if (me & 1)
        Odd[me] = sum;
    else
        Even[me] = sum;
#else
    current.maps[me >> 1] = A;
    current.maps[1 - (me >> 1)] = B;
    target(me)[me] = both();
#endif
}
