// Arms that differ in a constant alone become one operation on a select. The sum before the branch
// is not merged into theirs, which would hide that they are alike.
// RUN: -O
// VERIFY:
// CHECK-NOT: OpSelectionMerge
// CHECK: OpFAdd %v2float
// CHECK: OpSelect %v2float
// CHECK-NEXT: OpFAdd %v2float
// CHECK-NOT: OpFAdd
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec2 o;
void main() {
    vec2 p = floor(v.xy * 8.0) + vec2(1.0, 2.0), q;
    if (v.z > 0.5) q = p + vec2(0.25, 0.25);
    else q = p + vec2(0.25, -0.25);
    o = q;
}
