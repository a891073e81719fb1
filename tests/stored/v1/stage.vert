#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 coordinates;
layout(location = 2) in vec3 normal;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 unread;
layout(push_constant) uniform Camera { mat4 transform; };
layout(binding = 1) uniform Light { vec3 direction; };
void main() { gl_Position = transform * position; uv = coordinates; unread = normal * direction; }
