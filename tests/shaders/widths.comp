#version 450
// target: vulkan1.2
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_control_flow_attributes : require
// Arithmetic on 8, 16 and 64 bits, part of it on constants that only inlining reveals.
layout(local_size_x = 16) in;

struct Record {
    double total;
    uint64_t checksum;
    f16vec2 scale;
    int16_t bias;
    int8_t shift;
    uint8_t flags;
    i8vec4 weights;
    float remainder;
};

layout(set = 0, binding = 0, std430) buffer Records { Record records[]; };

uint64_t mix64(uint64_t x)
{
    x = (x ^ (x >> 31)) * 0x9fb21c651e98df25ul;
    return x ^ (x >> 29);
}

int8_t wrapping_add(int8_t a, int8_t b) { return a + b; }
float16_t halve(float16_t x) { return x * 0.5hf; }

int16_t dot4(i8vec4 a, i8vec4 b)
{
    int16_t sum = 0s;
    [[unroll]] for (uint8_t i = uint8_t(254); i != uint8_t(2); i++)
        sum += int16_t(a[int(i) & 3]) * int16_t(b[int(i) & 3]);
    return sum;
}

void compensated_add(inout double sum, inout double lost, double term)
{
    precise double adjusted = term - lost;
    precise double next = sum + adjusted;
    precise double error = (next - sum) - adjusted;
    lost = error;
    sum = next;
}

void main()
{
    Record r = records[gl_GlobalInvocationID.x];
    r.checksum = mix64(r.checksum) + mix64(42ul);
    r.bias = dot4(r.weights, i8vec4(1, -2, 3, -128)) + r.bias / 3s;
    r.shift = wrapping_add(r.shift, wrapping_add(int8_t(100), int8_t(100))) >> 1;
    r.flags = ~r.flags * uint8_t(3);
    r.scale = r.scale.yx * halve(halve(3.0hf));
    double lost = 0.0lf;
    for (int i = 1; i <= 4; i++)
        compensated_add(r.total, lost, 0.1lf * double(i));
    r.remainder = float(lost);
    records[gl_GlobalInvocationID.x] = r;
}
