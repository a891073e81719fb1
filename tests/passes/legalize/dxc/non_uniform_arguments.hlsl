// dxc: -T cs_6_0
// DXC decorates nothing beyond the variable that a resource or an index is passed in.
RWTexture2D<uint> counts[2] : register(u0);
Texture2D maps[2] : register(t2);
SamplerState filter : register(s4);
void count(RWTexture2D<uint> image, uint step) { InterlockedAdd(image[uint2(1, 1)], step); }
uint shade(uint i) { return maps[i].SampleLevel(filter, 0.3, 0).x * 99; }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
#ifdef TWIN
    if (i & 1)
        count(counts[1], shade(1));
    else
        count(counts[0], shade(0));
#else
    count(counts[NonUniformResourceIndex(i & 1)], shade(NonUniformResourceIndex(i & 1)));
#endif
}
