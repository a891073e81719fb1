#version 450
// Grass, rock and snow under a wireframe.
layout(location = 0) in vec3 normal;
layout(location = 1) in float altitude;
layout(location = 2) noperspective in vec3 barycentric;
layout(location = 0) out vec4 out_color;

void main()
{
    vec3 palette[3] = vec3[](vec3(0.2, 0.5, 0.1), vec3(0.4, 0.35, 0.3), vec3(0.95));
    float band = clamp(altitude * 4.0 + 1.0, 0.0, 1.999);
    vec3 ground = mix(palette[int(band)], palette[int(band) + 1], fract(band));
    vec3 edges = smoothstep(vec3(0.0), fwidth(barycentric) + 0.01, barycentric);
    out_color = vec4(ground * (0.6 + 0.4 * normal.y) * min(edges.x, min(edges.y, edges.z)), 1.0);
}
