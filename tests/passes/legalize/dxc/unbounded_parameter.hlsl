// dxc: -T cs_6_0
// The chains into the parameter are typed as if it were local.
Texture2D<float4> maps[] : register(t1);
RWStructuredBuffer<float4> results : register(u0);
float4 fetch(Texture2D<float4> list[], uint i) { return list[NonUniformResourceIndex(i)].Load(0); }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) { results[i] = fetch(maps, i); }
