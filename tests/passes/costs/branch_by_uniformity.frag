// The same arm is flattened under a condition that diverges, and kept under a uniform one. The
// cheapest go under either.
// RUN: -O
// VERIFY:
// CHECK: OpSelect %v3float
// CHECK: OpBranchConditional
// CHECK: OpPhi %v3float
// CHECK-NOT: OpBranchConditional
// CHECK: OpSelect %float
#version 450
layout(push_constant) uniform P { int mode; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    vec3 c = v.xyz;
    float a = v.w;
    if (a > 0.5) c = c * 2.0;
    if (mode == 1) c = c * 3.0;
    if (mode == 2) a *= 4.0;
    o = vec4(c, a);
}
