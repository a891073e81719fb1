#version 450

// The program zeroes this before a frame, and reads it afterwards.
layout(set = 0, binding = 0) buffer NanTrap {
    uint count;
    uint lines[]; // where the first NaNs were made; zero if the shader has no line information
} nan_trap;

// By the bits, since a driver may take isnan() to be false.
bool has_nan(float x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) > 0x7F800000u; }
bool has_nan(vec2 v) { return has_nan(v.x) || has_nan(v.y); }
bool has_nan(vec3 v) { return has_nan(v.xy) || has_nan(v.z); }
bool has_nan(vec4 v) { return has_nan(v.xy) || has_nan(v.zw); }

bool either(bool a, bool b) { return a || b; }

void trap(bool in_result, bool in_operands, uint line)
{
    if (!in_result || in_operands)
        return;
    uint index = atomicAdd(nan_trap.count, 1u);
    if (index < nan_trap.lines.length())
        nan_trap.lines[index] = line;
}
