#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Heap { uint words[8]; } heap[4];
layout(binding = 1) writeonly buffer Out { float sums[8]; uvec2 wide[8]; uint chosen[8]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    sums[i] = i == 4 ? 4.5 : 7.0;
    wide[i] = uvec2(i - 1, i == 0 ? 1 : 2);
    chosen[i] = i % 2 == 0 ? heap[3].words[i] : heap[1].words[i];
}
