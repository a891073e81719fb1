#version 450
// Each part is promised only the alignment that its offset leaves it.
// RUN: -O
// CHECK: OpFunction
// CHECK-NOT: OpVariable
// CHECK-DAG: OpLoad %v2uint {{.*}} Aligned 8
// CHECK-DAG: OpLoad %float {{.*}} Aligned 4
// CHECK-DAG: OpLoad %v4float {{.*}} Aligned 16
#extension GL_EXT_buffer_reference : require
struct Rec { vec4 a[6]; uint first; float second; uvec2 third; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Ref { Rec rec; };
layout(push_constant) uniform P { Ref from; };
layout(binding = 0) buffer C { uint k; uvec2 pair; float single; vec4 quad; };
void main()
{
    Rec r = from.rec;
    vec4 picked = r.a[k];
    pair = r.third;
    single = r.second;
    quad = picked;
}
