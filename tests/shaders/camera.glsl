layout(set = 0, binding = 0) uniform Camera {
    mat4 view;
    mat4 projection;
    mat4 previous_view_projection;
    vec3 position;
    float time;
    vec2 viewport;
    float near;
    float far;
} camera;

vec4 to_clip(vec3 world)
{
    return camera.projection * (camera.view * vec4(world, 1.0));
}
