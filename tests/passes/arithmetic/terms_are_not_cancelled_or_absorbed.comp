#version 460
// Constants merge only where that moves the result by rounding.
// RUN: -O
// CHECK-LABEL: OpFunction
// CHECK: OpFSub %float %float_1
// CHECK: OpFAdd %float {{%[0-9]+}} %float_9_99999994en09
// CHECK: OpFMul
// CHECK: OpFDiv
// CHECK: OpFAdd %float {{%[0-9]+}} %float_1024
// CHECK: OpFSub %float {{%[0-9]+}} %float_1023
// CHECK: OpFSub %float %float_1
// CHECK: OpFSub %float %float_1
// CHECK: OpFMul %float {{%[0-9]+}} %float_1en30
// CHECK: OpFMul %float {{%[0-9]+}} %float_1_00000002e_30
// CHECK: OpFSub %float [[X:%[0-9]+]] [[X]]
// CHECK: OpFAdd %v2float
// CHECK: OpFAdd %v2float
// CHECK-NOT: OpFAdd
// CHECK: OpFAdd %float {{%[0-9]+}} %float_3{{$}}
// CHECK-NOT: OpFMul
// CHECK: OpFMul %float {{%[0-9]+}} %float_1_5
layout(binding = 0) buffer Data { float a, b, c, d, e, f, g, h, i; vec2 v; };

void main()
{
    a = (1.0 - a) + 1e-8;
    float divisor = c;
    b = b * divisor / divisor;
    d = (d + 1024.0) - 1023.0;
    e = 1.0 - (1.0 - e);
    f = f * 1e-30 * 1e30;
    g = g - g;
    v = (v + vec2(1.0, 4096.0)) + vec2(2.0, -4096.0);

    h = (h + 1.0) + 2.0;
    i = i * 0.5 * 3.0;
}
