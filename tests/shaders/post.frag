#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// A post-processing chain in one pass: lens, sharpening, bloom, grading, tone mapping and grain.
#include "common.glsl"

layout(constant_id = 0) const int TONE_MAPPER = 1;
layout(constant_id = 1) const int BLOOM_LEVELS = 3;

layout(set = 0, binding = 0) uniform texture2D scene;
layout(set = 0, binding = 1) uniform texture2D bloom;
layout(set = 0, binding = 2) uniform texture3D color_table;
layout(set = 0, binding = 3) uniform sampler linear_clamp;

layout(push_constant) uniform Settings {
    vec4 lift;
    vec4 gain;
    vec2 texel;
    float exposure;
    float bloom_strength;
    float distortion;
    float aberration;
    float sharpness;
    float saturation;
    float vignette;
    uint frame;
} settings;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_color;

const bool SHOW_CLIPPING = false;
const mat3 TO_WIDE = mat3(0.60, 0.08, 0.03, 0.35, 0.91, 0.13, 0.05, 0.01, 0.84);

struct Neighbourhood {
    vec3 taps[9];
    vec3 low;
    vec3 high;
};

vec3 color;
uint noise_state = 17u;

vec3 fetch(texture2D image, vec2 at, float level)
{
    return textureLod(sampler2D(image, linear_clamp), at, level).rgb;
}

vec2 distort(vec2 at, float amount)
{
    vec2 centered = at - 0.5;
    return 0.5 + centered * (1.0 + amount * dot(centered, centered));
}

Neighbourhood gather(vec2 at)
{
    Neighbourhood n;
    n.low = vec3(1e9);
    n.high = vec3(-1e9);
    [[unroll]] for (int y = -1; y <= 1; y++) {
        [[unroll]] for (int x = -1; x <= 1; x++) {
            vec3 tap = fetch(scene, at + vec2(x, y) * settings.texel, 0.0);
            n.taps[(y + 1) * 3 + x + 1] = tap;
            n.low = min(n.low, tap);
            n.high = max(n.high, tap);
        }
    }
    return n;
}

vec3 sharpen(Neighbourhood n)
{
    vec3 cross_mean = (n.taps[1] + n.taps[3] + n.taps[5] + n.taps[7]) / 4.0;
    return clamp(n.taps[4] + (n.taps[4] - cross_mean) * settings.sharpness, n.low, n.high);
}

void split_channels(vec2 at)
{
    if (settings.aberration == 0.0)
        return;
    color.r = mix(color.r, fetch(scene, distort(at, settings.aberration), 0.0).r, 0.5);
    color.b = mix(color.b, fetch(scene, distort(at, -settings.aberration), 0.0).b, 0.5);
}

float gaussian(float x, float sigma)
{
    return exp(-square(x) / (2.0 * square(sigma))) / (sqrt(2.0 * PI) * sigma);
}

void add_bloom(vec2 at)
{
    vec3 sum = vec3(0.0);
    for (int level = 0; level < min(BLOOM_LEVELS, 6); level++) {
        vec2 stride = settings.texel * float(1 << level);
        [[unroll]] for (int i = -3; i <= 3; i++)
            sum += fetch(bloom, at + stride * float(i), float(level)) * gaussian(float(i), 1.5);
    }
    color += sum * settings.bloom_strength;
}

void grade()
{
    color = color * settings.gain.rgb + settings.lift.rgb * (1.0 - color);
    color = max(mix(vec3(luminance(color)), color, settings.saturation), vec3(0.0));
}

vec3 filmic(vec3 x)
{
    return saturate((x * (2.5 * x + 0.03)) / (x * (2.4 * x + 0.6) + 0.14));
}

vec3 tone_map(vec3 x)
{
    switch (TONE_MAPPER) {
    case 0: return x / (1.0 + luminance(x));
    case 1: return inverse(TO_WIDE) * filmic(TO_WIDE * x);
    case 2: return 1.0 - exp(-x);
    }
    return saturate(x);
}

vec3 look_up(vec3 x)
{
    const float size = 32.0;
    vec3 at = saturate(x) * ((size - 1.0) / size) + 0.5 / size;
    return mix(x, texture(sampler3D(color_table, linear_clamp), at).rgb, 0.5);
}

void add_grain()
{
    noise_state += uint(gl_FragCoord.x) + 4096u * uint(gl_FragCoord.y) + hash(settings.frame);
    color += (random(noise_state) - random(noise_state)) / 255.0;
}

void main()
{
    vec2 at = distort(uv, settings.distortion);
    color = sharpen(gather(at));
    split_channels(at);
    add_bloom(at);
    color *= exp2(settings.exposure);
    color *= 1.0 - settings.vignette * smoothstep(0.3, 0.9, distance(uv, vec2(0.5)));
    grade();
    if (SHOW_CLIPPING && max3(color) > 1.0)
        color = vec3(1.0, 0.0, 1.0);
    color = to_srgb(saturate(look_up(tone_map(color))));
    add_grain();
    out_color = vec4(color, luminance(color));
}
