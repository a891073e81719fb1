#version 450
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Out { uint values[104]; };

const uint ONES = 0xffffffffu, TOP = 0x80000000u, ONE = 0x3f800000u, TWO = 0x40000000u;
const uint expected[104] = {
    0, ONES, 0, 0, TOP, ONES, 1, 70000,                                       // uint(x)
    0, TOP - 1, TOP, ONES, TOP - 1, TOP - 1, 1, 70000,                        // int(x)
    0, ONES, 0, 0, TOP / 2, TOP, 0, 35000,                                    // uint64_t(x) >> 1
    0, TOP - 1, TOP, ONES, 0, 1, 0, 0,                                        // int64_t(x) >> 32
    0, ONE, 0, 0, ONE, ONE, ONE, ONE,                                         // saturate
    TWO, TWO, 0xff800000u, 0xbfc00000u, TWO, TWO, 0x3f801fff, TWO,            // min
    0, 0x7c00, 0xfc00, 0xbe00, 0x7bff, 0x7bff, 0x3c00, 0x7bff,                // f32tof16
    2, 1431655763, 0, 0, ONES, ONES, 32767, 5714,                             // unsigned /
    1, 0, 7, 0xfffffff9u, ONES, ONES, 1, 2,                                   // unsigned %
    1, ONES, 1, ONES, 0, 0, 1, 2,                                             // signed %
    2, 39, 18, 55, ONES, 43, 63, 62,                                          // firstbithigh
    2, 8, 14, 20, ONES, 33, 51, 57,                                           // the same, signed
    0, 8, 16, 24, ONES, 40, 48, 62};                                          // firstbitlow

void main()
{
    for (uint i = gl_LocalInvocationIndex; i < 104; i += 8)
        values[i] = expected[i];
}
