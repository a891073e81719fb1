#version 450

const vec3 TO_SUN = vec3(0.48, 0.8, 0.36);

vec3 shade(vec3 base, vec3 normal, vec3 tangent)
{
    return base * (0.1 + max(dot(normalize(normal), TO_SUN), 0.0));
}

void main() {}
