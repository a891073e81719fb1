// RUN: -O
// VERIFY:
// CHECK-NOT: {{Div|Mod}} %
#version 450
layout(binding = 0) buffer Data { uint u[3]; int s[3]; };
uint wrapped(uint a, uint b) { return a / b + a % b; }
int wrapped(int a, int b) { return a / b + a % b; }
void main() {
    u[1] = wrapped(0u, u[0] | 1u) + u[2];
    s[1] = wrapped(0, s[0] & 255 | 1) + s[2];
}
