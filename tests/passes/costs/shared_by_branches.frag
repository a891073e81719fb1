// What both arms compute moves before them. What one arm of many computes stays there.
// RUN: -O
// VERIFY:
// CHECK-NOT: OpSelectionMerge
// CHECK: Sqrt
// CHECK: OpSelectionMerge
// CHECK-NOT: Sqrt
// CHECK: OpSwitch
// CHECK: Exp2
// CHECK: Exp2
#version 450
layout(push_constant) uniform P { int mode, other; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() {
    vec4 c = v;
    if (mode == 1) o = sin(sqrt(c * c + 1.0));
    else o = cos(sqrt(c * c + 1.0));
    switch (other) {
    case 0: o += exp2(c); break;
    case 1: o *= exp2(c); break;
    case 2: o.x = 1.0; break;
    case 3: o.y = 2.0; break;
    case 4: o.z = 3.0; break;
    }
}
