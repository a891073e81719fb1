// The image and the sampler are loaded in the block that uses them.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl -O
// CHECK: OpBranchConditional
// CHECK-DAG: OpLoad {{.*}} %map
// CHECK-DAG: OpLoad {{.*}} %smp
// CHECK-NOT: OpLabel
// CHECK: OpImageSampleExplicitLod
// REFERENCE: layout(binding = 0) uniform texture2D map;
// REFERENCE: layout(binding = 1) uniform sampler smp;
// REFERENCE: layout(location = 0) in vec2 uv;
// REFERENCE: layout(location = 0) out vec4 color;
// REFERENCE: void main() { color = uv.x > 0.1 ? textureLod(sampler2D(map, smp), uv, 0) : vec4(0); }
Texture2D map : register(t0);
SamplerState smp : register(s1);
struct Pair {
    Texture2D t;
    SamplerState s;
};
Pair make()
{
    Pair p;
    p.t = map;
    p.s = smp;
    return p;
}
float4 main(float2 uv : UV) : SV_Target
{
    Pair p = make();
    float4 r = 0;
    if (uv.x > 0.1)
        r = p.t.SampleLevel(p.s, uv, 0);
    return r;
}
