#version 460
#extension GL_EXT_samplerless_texture_functions : require
// A sampler at the image's binding is absorbed; one elsewhere is still used.
// RUN: "--convert-to-sampled-image=0:1 1:2"
// CHECK-NOT: OpName %own
// CHECK: [[COMBINED:%[0-9]+]] = OpTypeSampledImage
// CHECK: [[POINTER:%[^ ]+]] = OpTypePointer UniformConstant [[COMBINED]]
// CHECK: %albedo = OpVariable [[POINTER]]
// CHECK: %detail = OpVariable [[POINTER]]
// CHECK: [[ALBEDO:%[0-9]+]] = OpLoad [[COMBINED]] %albedo
// CHECK: OpImageSampleImplicitLod %v4float [[ALBEDO]]
// CHECK: [[DETAIL:%[0-9]+]] = OpLoad [[COMBINED]] %detail
// CHECK: [[IMAGE:%[0-9]+]] = OpImage %{{[0-9]+}} [[DETAIL]]
// CHECK: OpSampledImage [[COMBINED]] [[IMAGE]]
// CHECK: OpImageFetch
layout(binding = 1) uniform texture2D albedo;
layout(binding = 1) uniform sampler own;
layout(set = 1, binding = 2) uniform texture2D detail;
layout(binding = 5) uniform sampler common_filter;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main()
{
    color = texture(sampler2D(albedo, own), uv);
    color += texture(sampler2D(detail, common_filter), uv);
    color += texelFetch(albedo, ivec2(1), 0);
}
