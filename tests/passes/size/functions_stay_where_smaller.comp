#version 450
// The large function stays, by value and without its constant parameter; the small one goes.
// RUN: -Os
// VERIFY:
// CHECK-COUNT-3: OpFunctionCall %uint %scramble
// CHECK-NOT: OpFunctionCall
// CHECK: = OpFunctionParameter %uint
// CHECK-NEXT: OpLabel
// CHECK-NOT: OpVariable
// CHECK-NOT: = OpFunction %
layout(binding = 0) buffer Data { uint values[4]; };

uint twice(uint x) { return x + x; }

uint scramble(uint x, uint key)
{
    x = (x ^ key) * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28u) + 4u)) ^ x) * 277803737u;
    x = (x >> 22u) ^ x;
    return x * x + (x >> 3u) * 5u;
}

void main()
{
    values[0] = scramble(twice(values[1]), 9u);
    values[1] = scramble(twice(values[2]), 9u);
    values[2] = scramble(values[3], 9u);
}
