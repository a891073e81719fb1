// dxc: -T cs_6_0 -fspv-fix-func-call-arguments
// A part of a buffer is passed for a local, and sign() gives rows of the wrong type.
RWStructuredBuffer<int4> results : register(u0);
[noinline] void bump(inout int value) { value += 3; }

[numthreads(1, 1, 1)]
void main() {
    bump(results[0].y);
    int2x2 signs = sign(uint2x2(results[1]));
    results[2] = int4(signs[0], signs[1]);
}
