// dxc: -T cs_6_2 -E main -enable-16bit-types
// Conversions whose guards test for NaN, at each width.
struct Case { double wide; float plain; half narrow, unused; };
StructuredBuffer<Case> In : register(t0);
RWStructuredBuffer<int3> Out : register(u1);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = int3(In[lane].wide, In[lane].plain, In[lane].narrow);
}
