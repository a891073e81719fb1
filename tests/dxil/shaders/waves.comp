#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { uint inputs[32]; };
layout(binding = 1) writeonly buffer Out { uint values[224]; };

uint key(uint i) { return (inputs[i] + i * 5 / 3) % 3; }

void main()
{
    uint i = gl_LocalInvocationIndex, first = i - gl_SubgroupInvocationID;
    uint results[7] = {0, 0, 1, 0, 0, 0, 0};
    for (uint other = first; other < min(first + gl_SubgroupSize, 32); other++) {
        results[6] += other + 1;
        if (key(other) != key(i))
            continue;
        results[0] |= 1u << (other - first);
        results[5] += other + 1;
        if (other < i) {
            results[1] += other + 1;
            results[2] *= other + 1;
            results[3] ^= other + 1;
            results[4] += other & 1;
        }
    }
    for (uint row = 0; row < 7; row++)
        values[i + 32 * row] = results[row];
}
