#version 450
#extension GL_QCOM_image_processing : require
// RUN: --convert-to-sampled-image=0:1
// ERROR: a weight or block matching image cannot be combined
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform texture2DArray weights;
layout(binding = 2) uniform sampler other;
layout(location = 0) out vec4 colour;
void main() { colour = textureWeightedQCOM(picture, vec2(0), sampler2DArray(weights, other)); }
