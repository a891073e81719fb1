#version 450
struct Light { vec2 direction; float weights[2]; };

layout(location = 0) in vec2 direction0;
layout(location = 1) in float weights0[2];
layout(location = 3) in vec2 direction1;
layout(location = 4) in float weights1[2];
layout(location = 6) in vec4 position;
layout(location = 0) out Light passed[2];
layout(location = 6) out float last;

void main()
{
    Light given[2] = Light[](Light(direction0, weights0), Light(direction1, weights1));
    int id = gl_VertexIndex;
    passed = given;
    passed[id % 2].direction = given[id / 2 % 2].direction.yx;
    last = given[id % 2].weights[id / 2 % 2];
    gl_Position = position;
}
