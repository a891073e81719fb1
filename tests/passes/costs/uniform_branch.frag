// A uniform branch skips its arm for good, so a costly one stays.
// RUN: -O
// CHECK: OpBranchConditional
// CHECK-NOT: OpSelect %
#version 450
layout(push_constant) uniform P { int mode; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    vec4 c = v;
    if (mode == 1) c = (c * mat4(1.1, .2, .3, .4, .5, 1.6, .7, .8, .9, .15, 1.25, .35, .45, .55, .65, 1.75)) / c.wzyx;
    o = c;
}
