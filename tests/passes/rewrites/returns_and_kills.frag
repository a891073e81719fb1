#version 460
// ENV: vulkan1.1
// VERIFY:
// RUN-RETURNS: --merge-return
// RETURNS: OpReturnValue
// RETURNS-NOT: OpReturnValue
// RUN-KILLS: --wrap-kills
// KILLS: OpFunctionCall %void
// KILLS: OpReturnValue
// KILLS: OpKill
// KILLS-NEXT: OpFunctionEnd
layout(location = 0) out vec4 color;
int next(int i)
{
    if (int(gl_FragCoord.x) == i)
        discard;
    for (int j = 0; j < 3; j++)
        if (int(gl_FragCoord.y) % 5 == j)
            return i + j + 1;
    return i + 4;
}
void main()
{
    color = vec4(0);
    for (int i = 0; i < 8; i = next(i))
        color += 0.125;
}
