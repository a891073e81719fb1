struct Hit {
    vec3 albedo;
    vec3 emission;
    vec3 normal;
    float distance;
    uint seed;
};

struct Texel {
    vec2 uv;
    vec3 color;
};

layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
