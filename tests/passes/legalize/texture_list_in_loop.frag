// A short loop over a list is unrolled. Without that, each turn branches.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl -O
// CHECK-NOT: OpBranch
// CHECK-COUNT-3: OpImageSampleImplicitLod
// RUN-ROLLED: --legalize-hlsl --disable-pass=unroll-for-legality
// ROLLED: OpLoopMerge
// ROLLED: OpSwitch
// ROLLED-COUNT-3: OpImageSampleImplicitLod
// REFERENCE: layout(binding = 0) uniform texture2D a;
// REFERENCE: layout(binding = 1) uniform texture2D b;
// REFERENCE: layout(binding = 2) uniform texture2D c;
// REFERENCE: layout(binding = 3) uniform sampler s;
// REFERENCE: layout(location = 0) in vec2 uv;
// REFERENCE: layout(location = 0) out vec4 color;
// REFERENCE: #define TAP(t) texture(sampler2D(t, s), uv)
// REFERENCE: void main() { color = (TAP(c) * 0.5 + TAP(a)) * 0.5 + TAP(b); }
Texture2D a : register(t0);
Texture2D b : register(t1);
Texture2D c : register(t2);
SamplerState s : register(s3);
float4 main(float2 uv : UV) : SV_Target
{
    Texture2D l[3];
    l[0] = c;
    l[1] = a;
    l[2] = b;
    float4 r = 0;
    for (int i = 0; i < 3; i++)
        r = r * 0.5 + l[i].Sample(s, uv);
    return r;
}
