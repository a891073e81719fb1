#version 450
// The parts are loaded before the store that changes them, through a choice of structs too.
// A struct that is nearly all used is loaded whole.
// RUN: -O
// VERIFY:
// CHECK-NOT: OpLoad %Rec
// CHECK: OpLoad %Small
// CHECK-NOT: OpLoad %Rec
layout(local_size_x = 4) in;
struct Rec { vec2 m[3]; uvec4 c[8]; uint w; };
struct Small { uint a, b, c, d; };
layout(binding = 0) buffer A { Rec recs[8]; Small smalls[4]; };
layout(binding = 1) buffer C { uint o[4]; vec2 column[4]; };
void main()
{
    uint t = gl_LocalInvocationID.x;
    Rec r = recs[t], chosen = (o[t] & 1u) == 0u ? recs[t] : recs[t + 4u];
    recs[t].w = 7u;
    column[t] = r.m[2];
    Small s = smalls[t];
    o[t] = r.w + r.c[5].y + chosen.c[1].x * chosen.w + s.a * s.b + s.d;
}
