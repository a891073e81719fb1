// One row is passed on, and both dimensions are indexed at run time.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: %maps = OpVariable %_ptr_UniformConstant__arr_{{[0-9]+}}_uint_6 
Texture2D maps[2][3] : register(t1);
SamplerState filter : register(s2);
RWStructuredBuffer<float4> results : register(u0);
cbuffer C : register(b3)
{
    uint which;
};
float4 look(Texture2D row[3], uint i)
{
    return row[i].SampleLevel(filter, 0.5, 0);
}
[numthreads(1, 1, 1)]
void main()
{
    results[0] = look(maps[1], which % 3) + maps[which & 1][2].Load(0);
}
