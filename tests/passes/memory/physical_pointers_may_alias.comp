#version 460
// `b` may point four bytes into `a`, and either may point into the bound buffer.
// RUN: -O
// CHECK: OpStore {{.*}} %uint_1
// CHECK: OpStore {{.*}} %uint_2
// CHECK: OpLoad %uint {{.*}} Aligned
// CHECK: OpStore {{.*}} %uint_3
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 4) buffer Pair { uint x, y; };
layout(push_constant) uniform Push { Pair a, b; };
layout(binding = 0) buffer Result { uint seen; };
void main()
{
    a.y = 1u;
    b.x = 2u;
    seen = a.y;
    a.y = 3u;
}
