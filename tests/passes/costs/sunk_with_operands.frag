// A whole expression follows its result into the branch, unless its operands would hold more
// registers on the way than the result does.
// RUN: -O
// VERIFY:
// CHECK: Determinant
// CHECK-NOT: Sin
// CHECK: OpSelectionMerge
// CHECK: Sin
// CHECK: Cos
#version 450
layout(push_constant) uniform P { int mode; };
layout(location = 0) in vec4 v;
layout(binding = 0) buffer Data { mat4 m; };
layout(location = 0) out vec4 o;
void main() {
    float d = determinant(m), wave = cos(sin(v.x));
    o = v;
    if (mode == 1) o = vec4(d, wave, 0.0, 1.0);
}
