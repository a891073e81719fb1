// Calls tests/hlsl/library's math_exports and aggregate_exports; with WHOLE it has them in GLSL.
#version 450
layout(local_size_x = 8) in;

struct Bounds { vec3 low; vec3 high; uint count; };
layout(binding = 1) buffer Results { vec4 results[]; };
layout(binding = 2) uniform Margins { float margin; };
layout(binding = 3) buffer Points { vec4 points[]; };

#ifdef WHOLE
uint loads;
float square(float x) { return x * x; }
float falloff(const in float distance, float radius)
{
    return square(clamp(1.0 - square(distance / (abs(radius) + 0.01)), 0.0, 1.0));
}
vec3 shadePoint(const in vec3 toLight, vec3 color, const in float radius)
{
    return color * falloff(length(toLight), radius);
}
vec2 applyBasis(mat2 basis, vec2 v) { return v * basis; }
uint countSteps(uint n)
{
    for (uint steps = 0; steps < 32; steps++) {
        if (n < 2) return steps;
        n = (n & 1) != 0 ? n - 1 : n / 2;
    }
    return 32;
}
Bounds emptyBox() { return Bounds(vec3(9), vec3(-9), 0); }
void growBox(inout Bounds box, uint index)
{
    vec3 p = points[index & 255].xyz;
    box.low = min(box.low, p - margin);
    box.high = max(box.high, p + margin);
    box.count = ++loads;
}
bool measureBox(const in Bounds box, float weights[3], out float size)
{
    size = 0.0;
    if (box.count == 0) return false;
    for (uint axis = 0; axis < 3; axis++) size += (box.high[axis] - box.low[axis]) * weights[axis];
    return true;
}
#else
mediump float falloff(const in mediump float distance, float radius) { return 0.0; }
vec3 shadePoint(const in vec3 toLight, vec3 color, const in float radius) { return color; }
vec2 applyBasis(mat2 basis, vec2 v) { return v; }
uint countSteps(uint n) { return 0; }
Bounds emptyBox() { Bounds box; return box; }
void growBox(inout Bounds box, uint index) {}
bool measureBox(const in Bounds box, float weights[3], out float size) { return false; }
#endif

void main()
{
    uint id = gl_GlobalInvocationID.x;
    vec4 a = points[id & 63], b = points[(id + 8) & 63];
    vec2 turned = applyBasis(mat2(a), b.xy);
    Bounds box = emptyBox();
    growBox(box, id & 63);
    growBox(box, (id + 1) & 63);
    box.count = id & 3; // the library counts from a static that has no initial value
    float size;
    if (!measureBox(box, float[3](1.0, 0.5, 0.25), size))
        size = -1.0;
    results[id & 63] = vec4(shadePoint(a.xyz, b.xyz, 2.0 + margin),
                       falloff(turned.x, turned.y) + float(countSteps(id)) + size);
}
