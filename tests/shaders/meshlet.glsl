struct Meshlet {
    vec4 sphere;
    vec4 cone;
};

struct Payload {
    uint meshlets[8];
    float scale;
};

layout(set = 1, binding = 0, std430) readonly buffer Meshlets { Meshlet meshlets[]; };
