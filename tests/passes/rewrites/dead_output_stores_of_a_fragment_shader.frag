#version 460
// RUN: --eliminate-dead-output-stores=1
// STDERR: no output store is removed
// UNCHANGED:
layout(location = 0) out float color;
void main() { color = 1; }
