// Two operations on a vector would save less than its type and its constant take.
// RUN: -Os
// CHECK-NOT: OpTypeVector %uint
// CHECK-COUNT-2: OpBitwiseAnd %uint
#version 450
layout(location = 0) in uint n;
layout(location = 0) out vec2 corner;
void main() {
    corner = vec2((n << 1) & 2u, n & 2u);
}
