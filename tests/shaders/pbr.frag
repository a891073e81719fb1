#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Physically based forward shading: cascaded shadows, punctual lights, image lighting and fog.
#include "common.glsl"
#include "camera.glsl"

#define CASCADES 4
#define MAX_LIGHTS 8
#define QUALITY 2

layout(constant_id = 0) const bool ALPHA_TEST = false;
layout(constant_id = 1) const bool CLEAR_COAT = true;

struct Light {
    vec3 position;
    float range;
    vec3 direction;
    uint kind;
    vec3 color;
    float intensity;
    vec2 cone;
};

layout(set = 0, binding = 1) uniform Lighting {
    mat4 cascade_matrices[CASCADES];
    vec4 cascade_ends;
    vec4 sun_direction;
    vec4 sun_color;
    vec4 harmonics[9];
    vec4 fog;
    Light lights[MAX_LIGHTS];
    uint light_count;
} lighting;

layout(set = 0, binding = 2) uniform sampler2DArrayShadow shadow_map;
layout(set = 0, binding = 3) uniform samplerCube environment;

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float coat;
} material;

layout(set = 1, binding = 1) uniform sampler2D base_color_map;
layout(set = 1, binding = 2) uniform sampler2D normal_map;
layout(set = 1, binding = 3) uniform sampler2D occlusion_roughness_metallic_map;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 surface_uv;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) in float view_depth;

layout(location = 0) out vec4 out_color;

struct Surface {
    vec3 diffuse;
    vec3 f0;
    vec3 normal;
    vec3 view;
    float alpha;
    float roughness;
    float occlusion;
    float n_dot_v;
};

struct Radiance {
    vec3 diffuse;
    vec3 specular;
};

const vec2 TAPS[8] = vec2[](vec2(-0.7, -0.7), vec2(0.7, -0.7), vec2(-0.7, 0.7), vec2(0.7, 0.7),
                            vec2(-1.5, 0.0), vec2(1.5, 0.0), vec2(0.0, -1.5), vec2(0.0, 1.5));

vec3 shading_normal()
{
    vec3 n = safe_normalize(world_normal);
    if (QUALITY == 0)
        return n;
    vec3 t = safe_normalize(world_tangent.xyz - n * dot(n, world_tangent.xyz));
    vec3 b = cross(n, t) * world_tangent.w;
    vec3 detail = texture(normal_map, surface_uv).xyz * 2.0 - 1.0;
    detail.xy *= material.normal_scale;
    return safe_normalize(mat3(t, b, n) * detail) * (gl_FrontFacing ? 1.0 : -1.0);
}

float filtered_roughness(float roughness, vec3 normal)
{
    vec3 dx = dFdx(normal), dy = dFdy(normal);
    float variance = 0.25 * (dot(dx, dx) + dot(dy, dy));
    return sqrt(saturate(square(roughness) + min(2.0 * variance, 0.18)));
}

void load_surface(out Surface s)
{
    vec4 base = texture(base_color_map, surface_uv) * material.base_color * vertex_color;
    vec3 orm = texture(occlusion_roughness_metallic_map, surface_uv).rgb;
    float metallic = saturate(orm.b * material.metallic);
    s.normal = shading_normal();
    s.view = safe_normalize(camera.position - world_position);
    s.diffuse = base.rgb * (1.0 - metallic);
    s.f0 = mix(vec3(0.04), base.rgb, metallic);
    s.alpha = base.a;
    s.roughness = filtered_roughness(clamp(orm.g * material.roughness, 0.2, 1.0), s.normal);
    s.occlusion = orm.r;
    s.n_dot_v = max(dot(s.normal, s.view), EPSILON);
}

float distribution(float n_dot_h, float roughness)
{
    float a2 = square(square(roughness));
    return a2 / (PI * square(square(n_dot_h) * (a2 - 1.0) + 1.0));
}

float visibility(float n_dot_v, float n_dot_l, float roughness)
{
    float a = square(roughness);
    return 0.5 / max(mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, a), EPSILON);
}

vec3 fresnel(vec3 f0, float cosine)
{
    float m = 1.0 - cosine;
    return f0 + (1.0 - f0) * (square(square(m)) * m);
}

void add_light(inout Radiance sum, Surface s, vec3 to_light, vec3 color)
{
    float n_dot_l = dot(s.normal, to_light);
    if (n_dot_l <= 0.0)
        return;
    vec3 h = safe_normalize(to_light + s.view);
    float n_dot_h = saturate(dot(s.normal, h));
    float v_dot_h = saturate(dot(s.view, h));
    vec3 f = fresnel(s.f0, v_dot_h);
    vec3 specular = f * distribution(n_dot_h, s.roughness) *
                    visibility(s.n_dot_v, n_dot_l, s.roughness);
    vec3 diffuse = (1.0 - f) * s.diffuse / PI;
    if (CLEAR_COAT) {
        float coat = fresnel(vec3(0.04), v_dot_h).x * material.coat;
        specular = specular * (1.0 - coat) +
                   coat * distribution(n_dot_h, 0.3) * visibility(s.n_dot_v, n_dot_l, 0.3);
        diffuse *= 1.0 - coat;
    }
    sum.diffuse += diffuse * color * n_dot_l;
    sum.specular += specular * color * n_dot_l;
}

int find_cascade(float depth)
{
    [[unroll]] for (int i = 0; i < CASCADES - 1; i++) {
        if (depth < lighting.cascade_ends[i])
            return i;
    }
    return CASCADES - 1;
}

float sun_shadow(vec3 normal)
{
    int cascade = find_cascade(view_depth);
    vec4 p = lighting.cascade_matrices[cascade] * vec4(world_position + normal * 0.02, 1.0);
    p.xy = p.xy * 0.5 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0).xy);
    mat2 spin = rotation(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)));
    const int taps = QUALITY > 1 ? 8 : 4;
    float lit = 0.0;
    [[unroll]] for (int i = 0; i < taps; i++) {
        vec2 at = p.xy + spin * TAPS[i] * texel;
        lit += textureGrad(shadow_map, vec4(at, cascade, p.z), vec2(0.0), vec2(0.0));
    }
    return lit / float(taps);
}

bool sample_light(Light light, out vec3 to_light, out vec3 color)
{
    color = light.color * light.intensity;
    to_light = -safe_normalize(light.direction);
    float attenuation = 1.0;
    vec3 offset = light.position - world_position;
    switch (light.kind & 3u) {
    case 0u:
        break;
    case 1u:
        attenuation = square(saturate(dot(to_light, safe_normalize(offset)) * light.cone.x +
                                      light.cone.y));
        // A spot light also fades with distance.
    case 2u:
        to_light = safe_normalize(offset);
        attenuation *= square(saturate(1.0 - dot(offset, offset) / (square(light.range) + 4.0))) /
                       (dot(offset, offset) + 1.0);
        break;
    default:
        return false;
    }
    color *= attenuation;
    return attenuation > 0.0;
}

vec3 irradiance(vec3 n)
{
    float basis[9] = float[](1.0, n.y, n.z, n.x, n.y * n.x, n.y * n.z, 3.0 * n.z * n.z - 1.0,
                             n.z * n.x, n.x * n.x - n.y * n.y);
    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < basis.length(); i++)
        sum += lighting.harmonics[i].rgb * basis[i];
    return max(sum, vec3(0.0));
}

void add_environment(inout Radiance sum, Surface s)
{
    vec3 reflected = reflect(-s.view, s.normal);
    vec3 blurred = textureLod(environment, reflected, s.roughness * 6.0).rgb;
    float grazing = exp2(-9.0 * s.n_dot_v) * (1.0 - s.roughness);
    sum.diffuse += irradiance(s.normal) * s.diffuse * s.occlusion;
    sum.specular += blurred * (s.f0 * (1.0 - grazing) + grazing) * s.occlusion;
}

vec3 apply_fog(vec3 color)
{
    float height = exp(-max(world_position.y, 0.0) * 0.2);
    float amount = 1.0 - exp(-abs(view_depth * lighting.fog.a) * height);
    return mix(color, lighting.fog.rgb, saturate(amount));
}

void main()
{
    Surface surface;
    load_surface(surface);
    if (ALPHA_TEST && surface.alpha < material.cutoff)
        discard;

    Radiance sum = Radiance(vec3(0.0), vec3(0.0));
    add_light(sum, surface, safe_normalize(lighting.sun_direction.xyz),
              lighting.sun_color.rgb * sun_shadow(surface.normal));
    for (uint i = 0u; i < min(lighting.light_count, uint(MAX_LIGHTS)); i++) {
        vec3 to_light, color;
        if (!sample_light(lighting.lights[i], to_light, color))
            continue;
        add_light(sum, surface, to_light, color);
    }
    add_environment(sum, surface);
    out_color = vec4(apply_fog(sum.diffuse + sum.specular + material.emissive), surface.alpha);
}
