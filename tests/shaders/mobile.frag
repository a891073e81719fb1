#version 310 es
// Mixes full and reduced precision in structs, parameters and results.
precision mediump float;

layout(set = 0, binding = 1) uniform mediump sampler2D glyphs;
layout(location = 0) in highp vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 out_color;

struct Layer {
    highp vec2 offset;
    vec3 color;
    float edge;
};

float coverage(highp vec2 at, float edge)
{
    float field = texture(glyphs, at).r;
    float width = fwidth(field) + 0.05;
    return smoothstep(edge - width, edge + width, field);
}

vec4 over(vec4 below, Layer layer)
{
    float alpha = coverage(uv + layer.offset, layer.edge);
    return mix(below, vec4(layer.color, 1.0), alpha);
}

void main()
{
    Layer shadow = Layer(vec2(0.004), vec3(0.0), 0.4);
    Layer face = Layer(vec2(0.0), tint.rgb, 0.5);
    out_color = over(over(vec4(0.0), shadow), face) * tint.a;
}
