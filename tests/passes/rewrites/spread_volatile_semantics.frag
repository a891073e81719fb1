#version 460
// RUN: --spread-volatile-semantics
// VERIFY:
// CHECK: OpDecorate %gl_HelperInvocation Volatile
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_HelperInvocation ? 0 : 1); }
