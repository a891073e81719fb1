#version 320 es
// Small integers are exact in 16 bits, so the results must be the same.
// RUN: --ssa --convert-relaxed-to-half --simplify --dead-code
// VERIFY:
// CHECK: OpCapability Float16
// CHECK-NOT: RelaxedPrecision
// CHECK: OpPhi %v2half
// CHECK: OpVectorTimesScalar %v2half
// CHECK-NOT: OpFConvert
// CHECK: OpFAdd %v2half
// CHECK: OpDot %half
// CHECK: OpFConvert %float
// CHECK: OpFMul %float
layout(binding = 0) buffer Data { highp uint bits; highp float result, exact; };
void main()
{
    highp uint steps = bits & 3u;
    mediump vec2 v = vec2(float(bits >> 2 & 1u), 1.0);
    for (highp uint i = 0u; i < steps; i++)
        v = v * 2.0 + v.yx;
    result = dot(v, vec2(1.0, 2.0));
    exact *= 3.0;
}
