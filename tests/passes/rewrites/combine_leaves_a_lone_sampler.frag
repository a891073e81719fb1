#version 450
// RUN: --convert-to-sampled-image=0:1
// STDERR: stays, since no image has its binding
// UNCHANGED:
layout(binding = 1) uniform sampler unused;
void main() {}
