#version 460
// RUN: -O
// CHECK-COUNT-3: NoContraction
// CHECK-NOT: OpLoopMerge
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { float x, y; };
void main()
{
    precise float product = x;
    [[unroll]] for (int i = 0; i < 3; i++)
        product *= y;
    x = product;
}
