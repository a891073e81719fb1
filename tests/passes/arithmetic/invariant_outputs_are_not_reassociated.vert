#version 460
// Another shader with this expression may have other uses of its parts, and must get the same bits.
// RUN: -O
// CHECK: OpFAdd %float %{{.*}} %float_0_100000001
// CHECK: OpFAdd %float %{{.*}} %float_0_300000012
// CHECK: OpFMul %float %{{.*}} %float_3
// CHECK: OpFMul %float %{{.*}} %float_7
layout(location = 0) in float x;
invariant gl_Position;
float shift(float v) { return (v + 0.1) + 0.3; }
void main() { gl_Position = vec4((shift(x) * 3.0) * 7.0); }
