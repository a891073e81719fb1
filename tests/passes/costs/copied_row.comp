#version 450
// One local takes each row in turn. DXIL has this for each matrix with a variable index.
// RUN: -O
// VERIFY:
// CHECK: OpFunction
// CHECK-NOT: OpVariable
// CHECK-COUNT-4: OpLoad %float
// CHECK-NOT: OpLoad
layout(local_size_x = 64) in;
layout(binding = 0) uniform U { vec4 rows[4]; };
layout(binding = 1) buffer Out { vec4 result[]; };
#define PICK(r, to) t[0] = rows[r].x; t[1] = rows[r].y; t[2] = rows[r].z; t[3] = rows[r].w; to = t[k];
void main()
{
    uint k = gl_LocalInvocationIndex & 3;
    float t[4];
    vec4 c;
    PICK(0, c.x) PICK(1, c.y) PICK(2, c.z) PICK(3, c.w)
    result[gl_LocalInvocationIndex] = c;
}
