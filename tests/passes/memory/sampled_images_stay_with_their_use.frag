#version 460
// The first sampled image is made before a call that splits its block; the second is the same
// value in another block. Each use has its loads and its OpSampledImage beside it.
// RUN: -O
// RUN: --inline
// CHECK: %main = OpFunction
// CHECK: OpKill
// CHECK: OpLoad {{.*}} %picture
// CHECK-NOT: OpLabel
// CHECK: OpSampledImage
// CHECK-NOT: OpLabel
// CHECK: OpImageSampleExplicitLod
// CHECK: OpLoad {{.*}} %picture
// CHECK-NOT: OpLabel
// CHECK: OpSampledImage
// CHECK-NOT: OpLabel
// CHECK: OpImageSampleExplicitLod
// ENV: vulkan1.1
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler nearest;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec2 checked()
{
    if (uv.x > 0.5)
        discard;
    return uv;
}
void main()
{
    color = textureLod(sampler2D(picture, nearest), checked(), 0.0);
    if (uv.y > 0.5)
        color += textureLod(sampler2D(picture, nearest), uv, 1.0);
}
