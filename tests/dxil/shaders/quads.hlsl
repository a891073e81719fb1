// dxc: -T cs_6_6 -E main
// In a group of two dimensions a quad is 2 by 2 threads, also where nothing takes a derivative.

RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 4, 1)]
void main(uint i : SV_GroupIndex) {
    Out[i] = QuadReadAcrossY(i);
    Out[i + 16] = QuadReadLaneAt(i, i % 3);
}
