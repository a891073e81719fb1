#version 450
// Other shading languages cannot say where a member after a hole lies.
// RUN: -Os
// CHECK: %Light = OpTypeStruct %v4float %v4float
struct Light { vec4 unused; vec4 color; };
layout(binding = 0) uniform U { Light light; };
layout(location = 0) out vec4 o;
void main() { o = light.color; }
