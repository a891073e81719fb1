#version 450
// The bit is set, so neither resource is read.
// RUN: -O
// VERIFY:
// CHECK-NOT: Binding
layout(binding = 0) uniform sampler2D spare;
layout(binding = 1) uniform U { uint flags; };
layout(location = 0) out vec4 o;
void main()
{
    uint f = flags | 16u;
    if ((f & 16u) != 0u) o = vec4(0.25); else o = texelFetch(spare, ivec2(0), 0);
}
