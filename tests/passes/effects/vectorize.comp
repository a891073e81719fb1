#version 450
// RUN: -O
// VERIFY:
// CHECK: OpIMul %v3uint
// CHECK-NEXT: OpIAdd %v3uint
// CHECK-NOT: OpCompositeExtract
layout(binding = 0) buffer Data { uvec3 a, b, result; };

void main()
{
    uvec3 p = a, q = b;
    result = uvec3(p.x * q.x + 1u, q.y * p.y + 2u, p.z * q.z + 3u);
}
