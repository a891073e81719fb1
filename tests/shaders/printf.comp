#version 450
// target: vulkan1.1
#extension GL_EXT_debug_printf : require
// Counts Collatz steps. One value is computed only to be printed.
layout(local_size_x = 8, local_size_x_id = 0) in;
layout(set = 0, binding = 0, std430) buffer Numbers { uint numbers[]; };

uint count_steps(uint n)
{
    uint steps = 0u, peak = n;
    while (n > 1u && steps < 200u) {
        n = (n & 1u) == 0u ? n / 2u : 3u * n + 1u;
        peak = max(peak, n);
        steps++;
    }
    debugPrintfEXT("peak %u after %u steps", peak, steps);
    return steps;
}

void main()
{
    numbers[gl_GlobalInvocationID.x] = count_steps(numbers[gl_GlobalInvocationID.x] % 1000u + 7u);
}
