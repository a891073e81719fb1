#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) writeonly buffer Out { uint words[]; };

void main()
{
    uint i = gl_LocalInvocationIndex, corner = i & ~5u, lane = i % 3;
    words[i] = i ^ 4;
    words[i + 16] = corner + (lane & 1) + (lane >> 1) * 4;
}
