#version 460
// RUN: --descriptor-scalar-replacement
// RUN: --descriptor-array-scalar-replacement
// CHECK-NOT: OpVariable %{{.*}}_arr_
// REFERENCE: layout(binding = 4) buffer First { vec4 first; };
// REFERENCE: layout(binding = 6) buffer Last { vec4 last; };
// REFERENCE: layout(binding = 11) uniform sampler2D image;
// REFERENCE: void main() { last = first + textureLod(image, vec2(0.5), 0); }
layout(binding = 4) buffer Data { vec4 value; } buffers[3];
layout(binding = 10) uniform sampler2D images[2];
void main() { buffers[2].value = buffers[0].value + textureLod(images[1], vec2(0.5), 0); }
