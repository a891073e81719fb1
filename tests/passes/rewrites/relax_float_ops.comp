#version 460
// Values are decorated, but not variables, integers or doubles.
// RUN: --relax-float-ops
// VERIFY:
// CHECK: OpDecorate [[LOAD:%[0-9]+]] RelaxedPrecision
// CHECK-NEXT: OpDecorate [[SUM:%[0-9]+]] RelaxedPrecision
// CHECK-NOT: RelaxedPrecision
// CHECK: [[LOAD]] = OpLoad %float
// CHECK: [[SUM]] = OpFAdd %float
layout(binding = 0) buffer Data { float single; int whole; double wide; };
void main()
{
    single += 1;
    whole += 1;
    wide += 1;
}
