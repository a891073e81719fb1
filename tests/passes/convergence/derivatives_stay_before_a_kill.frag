#version 460
// They are used in one arm only and after a kill, but are computed while the whole quad runs.
// RUN: -O
// ENV: vulkan1.1
// CHECK-DAG: OpDPdx
// CHECK-DAG: OpImageSampleImplicitLod
// CHECK-DAG: OpImageQueryLod
// CHECK: OpBranchConditional
// CHECK: OpKill
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main()
{
    float slope = dFdx(uv.x);
    vec4 texel = texture(picture, uv);
    vec2 level = textureQueryLod(picture, uv);
    if (uv.x < 0.0)
        discard;
    if (uv.y > 0.0)
        color = texel * slope + level.x;
}
