#version 460
// After the loop, `found` is defined on the only path that does not return. The edge that the inlined
// return adds ends that dominance.
// RUN: -O
// VERIFY:
// CHECK-NOT: OpFunctionCall
// CHECK-NOT: OpVariable {{.*}} Function
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[4]; };
uint search(uint x)
{
    uint found;
    do {
        if (x == 2u)
            return 100u;
        found = x * x + 1u;
        x += 2u;
    } while (x < 6u);
    return found;
}
void main() { values[gl_LocalInvocationIndex] = search(gl_LocalInvocationIndex); }
