#version 450
// Only the comparison that both bounds decide alike is folded.
// RUN: -O
// CHECK-NOT: OpFOrdLessThan
// CHECK: OpFOrdGreaterThan
// CHECK: OpFOrdEqual
layout(location = 0) in float x;
layout(location = 0) out vec3 color;

void main()
{
    float v = clamp(x, 1.0, 2.0);
    color = vec3(v < 0.5, v > 1.5, v == 1.25);
}
