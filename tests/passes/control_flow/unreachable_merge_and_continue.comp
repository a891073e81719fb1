#version 460
// Once the constant condition is folded nothing reaches the first merge, nor the inner continue.
// RUN: -O
// VERIFY:
// CHECK: OpLoopMerge
// CHECK-NOT: %uint_77
layout(binding = 0) buffer Data { uint a, b; };
void main()
{
    bool always = true;
    for (uint i = a & 7u;; i++) {
        while (i > 2u) {
            b += i;
            if (always)
                break;
            b = 77u;
        }
        if (i > 8u)
            return;
        if (!always)
            break;
    }
    a = 77u;
}
