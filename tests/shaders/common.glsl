// Helpers that several shaders include; each uses only a few, as in a real engine.
const float PI = 3.14159265359;
const float EPSILON = 1e-4;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, vec3(0.0), vec3(1.0)); }
float square(float x) { return x * x; }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }

float remap(float x, float from_low, float from_high, float to_low, float to_high)
{
    return to_low + (x - from_low) * (to_high - to_low) / (from_high - from_low);
}

vec3 safe_normalize(vec3 v)
{
    float length_squared = dot(v, v);
    if (length_squared < EPSILON * EPSILON)
        return vec3(0.0, 0.0, 1.0);
    return v * inversesqrt(length_squared);
}

uint hash(uint x)
{
    x ^= x >> 16;
    x *= 0x7feb352du;
    x ^= x >> 15;
    x *= 0x846ca68bu;
    return x ^ (x >> 16);
}

float random(inout uint state)
{
    state = hash(state + 0x9e3779b9u);
    return float(state >> 8) * (1.0 / 16777216.0);
}

vec3 random_direction(inout uint state)
{
    float z = random(state) * 2.0 - 1.0;
    float angle = random(state) * 2.0 * PI;
    float radius = sqrt(max(1.0 - z * z, 0.0));
    return vec3(radius * cos(angle), radius * sin(angle), z);
}

float to_srgb(float x)
{
    if (x <= 0.0031308)
        return x * 12.92;
    return 1.055 * pow(x, 1.0 / 2.4) - 0.055;
}

vec3 to_srgb(vec3 color) { return vec3(to_srgb(color.r), to_srgb(color.g), to_srgb(color.b)); }
vec3 from_srgb(vec3 color) { return pow(max(color, vec3(0.0)), vec3(2.2)); }

mat2 rotation(float angle)
{
    float s = sin(angle), c = cos(angle);
    return mat2(c, s, -s, c);
}

vec3 rotate(vec4 quaternion, vec3 v)
{
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}
