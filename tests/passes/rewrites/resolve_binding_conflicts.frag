#version 460
// The sampler moves up and pushes the others as far as the next gap.
// RUN: --resolve-binding-conflicts
// CHECK-DAG: OpDecorate %image Binding 0
// CHECK-DAG: OpDecorate %linear Binding 1
// CHECK-DAG: OpDecorate %pushed Binding 2
// CHECK-DAG: OpDecorate %alias Binding 3
// CHECK-DAG: OpDecorate %beyond Binding 4
// CHECK-DAG: OpDecorate %elsewhere Binding 1
layout(binding = 0) uniform sampler linear;
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform A { vec4 value; } pushed;
layout(binding = 1) uniform B { vec4 value; } alias;
layout(binding = 4) uniform C { vec4 value; } beyond;
layout(set = 1, binding = 1) uniform D { vec4 value; } elsewhere;
layout(location = 0) out vec4 color;
void main()
{
    color = texture(sampler2D(image, linear), vec2(0));
    color += pushed.value + alias.value + beyond.value + elsewhere.value;
}
