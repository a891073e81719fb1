// Two branches that may both be skipped each keep their load.
// RUN: -O
// VERIFY:
// CHECK: OpSelectionMerge
// CHECK: OpLoad %float
// CHECK: Pow
// CHECK: OpSelectionMerge
// CHECK: OpLoad %float
// CHECK: Pow
#version 450
layout(push_constant) uniform P { float gamma; };
layout(location = 0) in vec2 v;
layout(location = 0) out vec2 o;
void main() {
    vec2 c = v;
    if (c.x > 0.04) c.x = pow(c.x, gamma);
    if (c.y > 0.04) c.y = pow(c.y, gamma);
    o = c;
}
