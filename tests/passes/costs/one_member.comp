#version 450
// One float of the struct is used, so one float is loaded.
// RUN: -O
// RUN-SIZE: -Os
// RUN-ALIAS: --inline --ssa --simplify --reduce-load-size
// VERIFY:
// CHECK-NOT: OpLoad %Rec
// CHECK: OpLoad %float
// CHECK-NOT: OpLoad
// SIZE-NOT: OpLoad %Rec
// ALIAS-NOT: OpLoad %Rec
layout(local_size_x = 8) in;
struct Rec { mat4 a; mat4 b; vec4 c[16]; float w; };
layout(binding = 0) readonly buffer A { Rec recs[]; };
layout(binding = 1) buffer C { float o[8]; };
float weight(Rec r) { return r.w; }
void main() { uint t = gl_LocalInvocationID.x; o[t] = weight(recs[t]); }
