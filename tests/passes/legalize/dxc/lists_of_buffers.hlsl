// dxc: -T cs_6_0 -fspv-target-env=vulkan1.3
// DXC stores each pointer where its buffer would be, and leaves those in arrays in Uniform.
ByteAddressBuffer left : register(t1), right : register(t2), others[2] : register(t3);
RWStructuredBuffer<uint> results : register(u0);
struct Cursor { ByteAddressBuffer bytes; uint at; };

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
#ifdef TWIN
    uint4 first = i & 1 ? right.Load4(0) : others[0].Load4(0);
    uint second = i & 2 ? right.Load(12) : left.Load(8);
#else
    ByteAddressBuffer list[2] = others;
    list[1] = right;
    Cursor cursors[2] = {{left, 8}, {right, 12}};
    uint4 first = list[i & 1].Load4(0);
    uint second = cursors[i / 2 & 1].bytes.Load(cursors[i / 2 & 1].at);
#endif
    results[i] = dot(first, uint4(1, 3, 5, 7)) ^ second;
}
