#version 450
layout(local_size_x = 4) in;
layout(binding = 0, rg32ui) uniform uimageBuffer one;
layout(binding = 1, rgba32ui) uniform uimageBuffer two;
layout(binding = 2, rg32ui) uniform uimage2D doubles;

void main()
{
    int i = int(gl_LocalInvocationIndex);
    uvec4 sum = imageLoad(one, i);
    uint carry;
    sum.x = uaddCarry(sum.x, 0xffffffffu, carry);
    sum.y += carry;
    imageStore(one, i, sum);
    imageStore(two, i, imageLoad(two, i).zwxy);
    imageStore(doubles, ivec2(i, 0), uvec4(unpackDouble2x32(1.5lf + i), 0, 0));
}
