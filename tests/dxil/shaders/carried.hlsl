// dxc: -T cs_6_9 -E main
// Little of what is used after these loops has to be carried round them.
cbuffer Settings : register(b0) { uint4 Steps; };
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint sum = lane, i, j = 0;
    bool found = false;
    [loop] for (i = 0; i < 3; i++) {
        [loop] for (j = 0; j < 4; j++) {
            [branch] if (sum % 16 == 13) { found = true; Out[lane + 4] = sum; break; }
            sum += i + j;
        }
        if (found) break;
        Out[lane + 8] = sum;
    }
    [loop] for (uint k = 0; k < 3; k++) sum = sum * Steps.x + Steps.y;
    Out[lane] = (found ? i * 4 + j : 99) * Steps.x + sum * Steps.y;
}
