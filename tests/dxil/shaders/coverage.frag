#version 450
layout(location = 0) out vec2 color;

void main()
{
    float helper = float(gl_HelperInvocation);
    color = vec2(dFdxFine(helper), dFdyFine(helper));
}
