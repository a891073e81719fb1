#version 450
// Without its type, a buffer in Uniform storage would be laid out as a uniform block.
// ENV: vulkan1.0
// RUN: --convert-to-untyped
// STDERR: only its type tells that it is no uniform block
// UNCHANGED:
layout(binding = 0) buffer Data { float values[]; };

void main()
{
    values[1] = 2.0;
}
