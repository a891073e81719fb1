#version 450
// Adds barycentric coordinates for a wireframe.
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 0) in vec3 normal[];
layout(location = 1) in float altitude[];

layout(location = 0) out vec3 out_normal;
layout(location = 1) out float out_altitude;
layout(location = 2) noperspective out vec3 barycentric;

void emit(int corner, vec3 weights)
{
    gl_Position = gl_in[corner].gl_Position;
    out_normal = normal[corner];
    out_altitude = altitude[corner];
    barycentric = weights;
    EmitVertex();
}

void main()
{
    emit(0, vec3(1.0, 0.0, 0.0));
    emit(1, vec3(0.0, 1.0, 0.0));
    emit(2, vec3(0.0, 0.0, 1.0));
    EndPrimitive();
}
