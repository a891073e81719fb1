#version 460
// The push constant leaves the loop. The block need not be bound unless the test passes.
// RUN: -O --loop-invariant-code-motion
// CHECK: OpINotEqual
// CHECK: OpLoopMerge
// CHECK: OpSelectionMerge
// CHECK: OpLoad %v4float
layout(binding=0) uniform Optional { vec4 tint; };
layout(push_constant) uniform P { int n; uint bound; };
layout(location=0) out vec4 c;
void main() { vec4 s = vec4(0); for (int i = 0; i < n; i++) if (bound != 0u) s += tint; c = s; }
