#version 450
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Items { int words[]; };

void main()
{
    int i = int(gl_LocalInvocationIndex);
    words[7 * i + 4] = i - 4;
    words[7 * i + 5] = i - 128;
    words[7 * i + 6] = (i - 4) & 0xFFFF;
}
