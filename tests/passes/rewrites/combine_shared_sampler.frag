#version 460
// RUN: --convert-to-sampled-image=0:1
// RUN: --convert-to-sampled-image=0:2
// ERROR: this sampler cannot be absorbed
layout(binding = 0) uniform texture2D other;
layout(binding = 1) uniform texture2D image;
layout(binding = 1) uniform sampler own;
layout(binding = 2) uniform texture2D images[2];
layout(binding = 2) uniform sampler filters[2];
layout(location = 0) out vec4 color;
void main()
{
    color = texture(sampler2D(image, own), vec2(0)) + texture(sampler2D(other, own), vec2(0));
    color += texture(sampler2D(images[0], filters[1]), vec2(0));
}
