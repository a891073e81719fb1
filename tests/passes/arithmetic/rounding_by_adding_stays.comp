#version 450
// The sum has no bits for a fraction, so this rounds to a whole number.
// RUN: -O
// CHECK: OpFAdd
// CHECK: OpFSub
layout(binding = 0) buffer O { float a; };
void main() { a = (a + 12582912.0) - 12582912.0; }
