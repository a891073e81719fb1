#version 460
// Returns leave a switch in two loops; in `only_return`, the one return is inside a construct.
// RUN: -O
// RUN: --inline
// VERIFY:
// CHECK: %main = OpFunction
// CHECK-NOT: OpFunctionCall
// CHECK: OpFunctionEnd
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint values[8]; };
uint trace = 0u;
void nested(uint x)
{
    for (uint i = 0u; i < 3u; i++) {
        for (uint j = 0u; j < 3u; j++) {
            switch (x + i * 3u - j) {
            case 4u: return;
            case 5u: if (i == 1u) return; break;
            }
            trace = trace * 3u + 1u;
        }
        trace = trace * 3u + 2u;
    }
    trace *= 3u;
}
uint only_return(uint x)
{
    for (;; x++) {
        if (x % 3u == 0u)
            return x;
        trace++;
    }
}
void main()
{
    for (uint i = 0u; i < 2u; i += only_return(i) + 1u)
        nested(gl_LocalInvocationIndex + i);
    values[gl_LocalInvocationIndex] = only_return(trace & 15u) + trace;
}
