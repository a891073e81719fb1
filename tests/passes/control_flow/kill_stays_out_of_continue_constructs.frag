#version 460
// The call in the loop's step may not bring its kill along. Demotion is no terminator, and may.
// RUN: -O
// ENV: vulkan1.1
// CHECK: %main = OpFunction
// CHECK: OpLoopMerge
// CHECK-NOT: OpKill
// CHECK: OpDemoteToHelperInvocation
// CHECK: OpFunctionCall
// CHECK: OpFunctionEnd
// CHECK: OpKill
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in float limit;
layout(location = 0) out float color;
void demote_above(float x) { if (x > limit) demote; }
float next(float x)
{
    if (x * x > limit)
        discard;
    return x + 1.0;
}
void main()
{
    color = 0.0;
    for (float x = 0.0; x < 4.0; demote_above(x), x = next(x))
        color += x;
}
