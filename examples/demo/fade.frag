#version 450

layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;

float fade(float x, float gamma)
{
    return gamma > 0.0 ? pow(x, gamma) : x;
}

void main()
{
    color = tint * fade(tint.a, 2.2);
}
