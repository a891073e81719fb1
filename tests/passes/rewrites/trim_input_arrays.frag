#version 460
// The type has to go on matching the previous stage's.
// RUN: --eliminate-dead-input-components
// UNCHANGED:
layout(location = 0) in vec4 values[4];
layout(location = 0) out vec4 color;
void main() { color = values[1]; }
