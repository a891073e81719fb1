#version 450
layout(local_size_x = 2) in;
layout(binding = 0) writeonly buffer Out { float numbers[]; };

void main()
{
    int i = int(gl_LocalInvocationIndex);
    numbers[i] = 45150;
    numbers[i + 2] = i == 0 ? 5 : -6;
    numbers[i + 4] = 7;
    numbers[i + 6] = -5 * (i + 1);
}
