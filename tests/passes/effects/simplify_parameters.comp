#version 460
// `x` is passed by value, `unused` goes, and so does `scale`, which is 3 in every call.
// RUN: --ssa --simplify-parameters --ssa --simplify-parameters
// VERIFY:
// CHECK: %scaled{{.*}} = OpFunction %uint
// CHECK-NEXT: OpFunctionParameter %uint
// CHECK-NEXT: OpLabel
// CHECK-NEXT: OpIMul %uint %{{.*}} %uint_3
layout(binding = 0) buffer Data { uint a, b; };
uint scaled(uint x, uint unused, uint scale) { return x * scale; }
void main() { a = scaled(a, 1u, 3u) - scaled(b, 2u, 3u); }
