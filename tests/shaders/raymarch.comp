#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Marches a signed distance field, with soft shadows, occlusion and one reflection.
#include "common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) uniform writeonly image2D picture;
layout(push_constant) uniform View {
    vec2 orbit;
    float time;
} view;

const vec3 SUN = normalize(vec3(0.6, 0.7, 0.4));

struct Sample {
    float distance;
    int material;
};

struct Ray {
    vec3 origin;
    vec3 direction;
};

float sphere(vec3 p, float radius) { return length(p) - radius; }
float torus(vec3 p, vec2 radii) { return length(vec2(length(p.xz) - radii.x, p.y)) - radii.y; }

float box(vec3 p, vec3 half_size)
{
    vec3 outside = abs(p) - half_size;
    return length(max(outside, 0.0)) + min(max3(outside), 0.0);
}

float blend(float a, float b, float radius)
{
    float overlap = max(radius - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * radius);
}

void keep_nearer(inout Sample best, float distance, int material)
{
    if (distance < best.distance)
        best = Sample(distance, material);
}

Sample field(vec3 p)
{
    Sample best = Sample(p.y + 1.0, 0);
    vec3 spun = p;
    spun.xz = rotation(view.time) * spun.xz;
    keep_nearer(best, blend(box(spun, vec3(0.5)), sphere(p - vec3(0.0, 0.7, 0.0), 0.4), 0.3), 1);
    keep_nearer(best, torus(p.xzy - vec3(1.6, 0.0, 0.0), vec2(0.5, 0.15)), 2);
    return best;
}

vec3 field_normal(vec3 p)
{
    vec3 gradient = vec3(0.0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec3 corner = vec3(i & 1, i >> 1, (i ^ (i >> 1)) & 1) * 2.0 - 1.0;
        gradient += corner * field(p + corner * 0.01).distance;
    }
    return safe_normalize(gradient);
}

bool march(Ray ray, out float travelled, out int material)
{
    travelled = 0.0;
    material = -1;
    [[dont_unroll]] for (int i = 0; i < 48; i++) {
        Sample s = field(ray.origin + ray.direction * travelled);
        if (s.distance < 0.005) {
            material = s.material;
            return true;
        }
        travelled += s.distance;
        if (travelled > 20.0)
            break;
    }
    return false;
}

float soft_shadow(vec3 p)
{
    float light = 1.0, travelled = 0.1;
    int steps = 0;
    do {
        float distance = field(p + SUN * travelled).distance;
        light = min(light, 8.0 * distance / travelled);
        travelled += clamp(distance, 0.05, 0.5);
    } while (light > 0.01 && ++steps < 12);
    return saturate(light);
}

float occlusion(vec3 p, vec3 normal)
{
    float blocked = 0.0, weight = 1.0;
    [[unroll]] for (int i = 1; i <= 3; i++) {
        float reach = 0.1 * float(i);
        blocked += (reach - field(p + normal * reach).distance) * weight;
        weight *= 0.5;
    }
    return saturate(1.0 - 2.0 * blocked);
}

vec4 albedo_and_mirror(int material, vec3 p)
{
    switch (material) {
    case 0: return vec4(vec3(0.5 + 0.2 * sin(p.x * 3.0) * sin(p.z * 3.0)), 0.1);
    case 1: return vec4(0.8, 0.2, 0.1, 0.3);
    default: return vec4(0.9, 0.8, 0.3, 0.7);
    }
}

vec3 render(Ray ray)
{
    vec3 color = vec3(0.0);
    float weight = 1.0;
    for (int bounce = 0; bounce < 2; bounce++) {
        float travelled;
        int material;
        if (!march(ray, travelled, material))
            return color + weight * mix(vec3(0.8), vec3(0.3, 0.5, 0.9), saturate(ray.direction.y));
        vec3 p = ray.origin + ray.direction * travelled;
        vec3 normal = field_normal(p);
        vec4 surface = albedo_and_mirror(material, p);
        float light = saturate(dot(normal, SUN)) * soft_shadow(p) + 0.2 * occlusion(p, normal);
        color += weight * (1.0 - surface.a) * surface.rgb * light;
        weight *= surface.a;
        ray = Ray(p + normal * 0.02, reflect(ray.direction, normal));
    }
    return color;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(picture);
    if (any(greaterThanEqual(pixel, size)))
        return;
    Ray ray = Ray(vec3(0.0, 0.5 + 0.2 * sin(view.orbit.y), 4.0),
                  normalize(vec3((vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0, -1.5)));
    ray.origin.xz = rotation(view.orbit.x) * ray.origin.xz;
    ray.direction.xz = rotation(view.orbit.x) * ray.direction.xz;
    imageStore(picture, pixel, vec4(to_srgb(saturate(render(ray))), 1.0));
}
