// dxc: -T cs_6_0 -E main
// DXC leaves arithmetic on uninitialized variables as constant expressions. They count as zero.

RWStructuredBuffer<float> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float unset, sum;
    float zero = unset * unset;
    [unroll] for (int step = 1; step <= 300; step++)
        sum += step;
    float table[2] = {zero + 5, zero - 6};
    Out[i] = sum;
    Out[i + 2] = table[i];
    Out[i + 4] = zero < 1 ? 7 : 8;
    Out[i + 6] = (int(zero - 9.5) >> 1) * int(i + 1);
}
