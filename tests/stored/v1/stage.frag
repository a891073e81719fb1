#version 450
layout(constant_id = 3) const float gain = 1.5;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(picture, uv) * gain; }
