#version 450
// Passes patch corners on to tessellation.
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out Corner {
    vec3 position;
    vec2 uv;
    float unused_weight;
} corner;

void main()
{
    corner.position = position;
    corner.uv = uv;
    corner.unused_weight = length(position);
}
