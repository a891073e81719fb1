#version 460
// RUN: --move-bindings=first=1:9
// ERROR: would share 1:9
layout(binding = 2) buffer First { uint a; } first;
layout(binding = 5) buffer Second { uint b; };
layout(binding = 5) buffer Alias { uint c; } alias;
layout(set = 1, binding = 9) buffer Third { uint d; };
void main() { first.a = b + alias.c + d; }
