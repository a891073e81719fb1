#version 460
#extension GL_EXT_nonuniform_qualifier : require
// RUN: --graphics-robust-access
// ERROR: the shader cannot know the array's length
layout(binding = 0) buffer Data { uint value; } data[];
void main() { data[gl_WorkGroupID.x].value = 1; }
