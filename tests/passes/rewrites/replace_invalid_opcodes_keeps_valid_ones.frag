#version 460
// RUN: --replace-invalid-opcode
// UNCHANGED:
layout(location = 0) out float color;
void main() { color = dFdx(gl_FragCoord.x); }
