#version 450
// RUN: --simplify-parameters
// VERIFY:
// CHECK: OpFunctionParameter %_ptr_Function_uint
// CHECK-NEXT: OpFunctionParameter %uint
layout(binding = 0) buffer Data { uint values[4]; };

void step(inout uint total, uint amount)
{
    amount *= 3u;
    total += amount;
}

void main()
{
    uint total = values[0];
    for (int i = 1; i < 4; i++)
        step(total, values[i]);
    values[0] = total;
}
