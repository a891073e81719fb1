// The condition is uniform, so the samples keep their implicit level of detail.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl -O
// CHECK-NOT: OpDPdx
// CHECK-COUNT-2: OpImageSampleImplicitLod
// REFERENCE: layout(binding = 0) uniform texture2D day;
// REFERENCE: layout(binding = 1) uniform texture2D night;
// REFERENCE: layout(binding = 2) uniform sampler s;
// REFERENCE: layout(binding = 3) uniform K { float hour; };
// REFERENCE: layout(location = 0) in vec2 uv;
// REFERENCE: layout(location = 0) out vec4 color;
// REFERENCE: void main() { color = hour > 0.5 ? texture(sampler2D(day, s), uv) : texture(sampler2D(night, s), uv); }
Texture2D day : register(t0);
Texture2D night : register(t1);
SamplerState s : register(s2);
cbuffer K : register(b3) { float hour; };
float4 main(float2 uv : UV) : SV_Target
{
    Texture2D t;
    if (hour > 0.5)
        t = day;
    else
        t = night;
    return t.Sample(s, uv);
}
