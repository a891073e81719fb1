// dxc: -T cs_6_6 -E main
// Image formats that the recorded component type alone does not give.

RWTexture2D<int64_t> Signed : register(u0);
RWTexture2D<uint64_t> Unsigned : register(u1);
RWTexture2D<min16float2> Narrow : register(u2);

[numthreads(1, 1, 1)]
void main(uint2 at : SV_GroupID) {
    InterlockedAdd(Signed[at], Signed[at + 1]);
    InterlockedAdd(Unsigned[at], 1);
    Signed[at + 2] = -1;
    Narrow[at] = 0.5;
}
