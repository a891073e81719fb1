// dxc: -T cs_6_0 -E main
// Counted loops that lanes leave at different times, and short arrays and matrices at varying indices.
cbuffer Settings : register(b0) { float3x2 Weights; uint Turns; };
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint a = 1, b = 1, c = 1, d = 1, last = 99, seen[7] = { 0, 0, 0, 0, 0, 0, 0 };
    [loop] for (uint i = 0; i < lane; i++) a = a * 3 + i;
    [loop] for (int j = (int)lane - 2; j < (int)Turns; j++) { last = b; b = b * 2 + 1; }
    [loop] for (uint k = 0; k <= (lane & 3); k++) { c += c + k; seen[(k * 3 + lane) % 7] = c; }
    [loop] for (int n = lane * 2; n > 0; n--) {
        if (n == 3 && lane == 3) break;
        [loop] for (uint m = 0; m < 3; m++) d += m * n;
    }
    uint o = lane * 7;
    Out[o] = a; Out[o + 1] = b; Out[o + 2] = c; Out[o + 3] = d; Out[o + 4] = last;
    Out[o + 5] = seen[lane + 2];
    Out[o + 6] = dot(Weights[lane % 3], float2(1, 10));
}
