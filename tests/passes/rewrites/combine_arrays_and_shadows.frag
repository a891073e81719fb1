#version 460
// A comparison's sampled image has another type than the image that it is made from.
// RUN: --convert-to-sampled-image=0:1
// CHECK-NOT: %compare
// CHECK-NOT: OpSampledImage
// CHECK: OpImageSampleDrefImplicitLod
// CHECK: OpImageQuerySizeLod
layout(binding = 1) uniform texture2D shadows[2];
layout(binding = 1) uniform samplerShadow compare[2];
layout(location = 0) in vec3 position;
layout(location = 0) out float light;
void main()
{
    light = texture(sampler2DShadow(shadows[1], compare[1]), position);
    light /= textureSize(sampler2DShadow(shadows[0], compare[0]), 0).x;
}
