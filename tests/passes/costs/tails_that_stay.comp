// These arms end alike and stay apart: a divisor would stop being a constant, a member or a buffer
// would be chosen at run time, a store is volatile, and one arm uses a result that the other drops.
// RUN: --ssa --simplify --share-tails
// VERIFY:
// CHECK-COUNT-2: OpUDiv
// CHECK-COUNT-2: OpStore {{.*}} %uint_77
// CHECK-COUNT-2: OpStore {{.*}} %uint_88
// CHECK-COUNT-2: OpStore {{.*}} %uint_99
// CHECK-COUNT-2: OpBitReverse
#version 450
layout(binding = 0) buffer Data { uint data[8]; uint first, second; };
layout(binding = 1) buffer Many { uint word; } many[2];
layout(binding = 2) volatile buffer Flag { uint flag; };
void main() {
    uint a = data[0], b = data[1], r, s;
    if (a % 2 == 0) r = b / 3; else r = b / 5;
    data[2] = r;
    if (a % 3 == 0) first = 77; else second = 77;
    if (a % 5 == 0) many[a & 1].word = 88; else many[b & 1].word = 88;
    if (a % 7 == 0) flag = 99; else flag = 99;
    if (b % 2 == 0) { r = bitfieldReverse(a); s = r; } else { r = bitfieldReverse(b); s = a; }
    data[3] = r;
    data[4] = s;
}
