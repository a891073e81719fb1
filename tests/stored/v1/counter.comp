#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[]; };
uint calls;
uint scramble(uint x) { calls += 1u; return x * 2654435761u + calls; }
uint scramble(uvec2 x) { return scramble(x.x) ^ x.y; }
void main() {
    uint i = gl_GlobalInvocationID.x;
    calls = i;
    values[i] = scramble(values[i]) + scramble(uvec2(i, 7u)) + calls;
}
