#version 450
// target: vulkan1.3
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_demote_to_helper_invocation : require
// Non-uniform descriptor indices that travel through locals and parameters, and demotion.
layout(set = 0, binding = 0) uniform texture2D textures[];
layout(set = 0, binding = 1) uniform sampler samplers[2];
layout(set = 0, binding = 2, std430) readonly buffer Material {
    vec4 tint;
    uint layers[2];
} materials[];

layout(location = 0) sample in vec2 uv;
layout(location = 1) flat in uint material_index;
layout(location = 0) out vec4 out_color;

vec4 sample_layer(nonuniformEXT uint index, vec2 at)
{
    return texture(nonuniformEXT(sampler2D(textures[index & 1u], samplers[0])), at);
}

void main()
{
    nonuniformEXT uint index = material_index & 1u;
    vec4 color = materials[index].tint;
    for (int i = 0; i < 2; i++)
        color += sample_layer(materials[nonuniformEXT(index)].layers[i], uv * float(i + 1));
    bool was_helper = helperInvocationEXT();
    if (color.a < 0.25)
        demote;
    color.r += dFdx(float(helperInvocationEXT() != was_helper));
    out_color = color + vec4(interpolateAtCentroid(uv), interpolateAtOffset(uv, vec2(0.25)));
}
