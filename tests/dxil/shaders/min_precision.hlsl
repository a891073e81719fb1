// dxc: -T cs_6_0 -E main
// Minimum-precision integers fill their 32 bits in a buffer, each with its own sign.

struct Pair { min16int2 with_sign; min16uint without; };
struct Item { float unused; Pair pairs[2]; };
RWStructuredBuffer<Item> Items : register(u0);

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Items[i].pairs[1].with_sign = min16int2(int(i) - 4, int(i) - 128);
    Items[i].pairs[1].without = min16uint(i - 4);
}
