#version 450
// With x = 0 the quotient is a NaN, which max may drop. Folded to 0, it would win instead.
// RUN: -O
// CHECK: OpFDiv %float %float_0
layout(location = 0) in float x;
layout(location = 0) out float color;

void main()
{
    float zero = 0.0;
    color = max(-1.0, zero / x);
}
