#version 450
// The new accesses choose a descriptor as the old did, so they are NonUniform too. A coherent
// buffer is read as it was.
// RUN: -O
// CHECK: OpDecorate [[POINTER:%[0-9]+]] NonUniform
// CHECK: OpFunction
// CHECK-NOT: OpVariable
// CHECK: OpLoad %Rec
// CHECK-NOT: OpLoad %Rec
#extension GL_EXT_nonuniform_qualifier : require
struct Rec { vec4 a[6]; float w; };
layout(binding = 0) readonly buffer A { Rec rec; } any[4];
layout(binding = 1) coherent buffer B { Rec shared_rec; };
layout(location = 0) flat in ivec2 index;
layout(location = 0) out vec4 color;
void main()
{
    Rec s = shared_rec, r = any[nonuniformEXT(index.x)].rec;
    color = r.a[index.y] * r.w + s.w;
}
