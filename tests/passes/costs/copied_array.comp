#version 450
// The buffer is indexed in place.
// RUN: -O
// VERIFY:
// CHECK: OpFunction
// CHECK-NOT: OpVariable
// CHECK-NOT: OpLoad %Row
layout(local_size_x = 8) in;
struct Row { float cell[32]; };
layout(binding = 0) readonly buffer A { Row rows[]; };
layout(binding = 1) buffer C { uint sel[8]; float o[8]; };
void main() { uint t = gl_LocalInvocationID.x; Row r = rows[t]; o[t] = r.cell[sel[t] & 31u]; }
