#version 460
#extension GL_EXT_nonuniform_qualifier : require
// RUN: --replace-desc-array-access-using-var-index
// STDERR: ('many') keeps this variable index, since a switch can have only 16383 cases
// STDERR: ('open') keeps this variable index, since its length is not a plain constant
// STDERR: ('sized') keeps this variable index, since its length is not a plain constant
// STDERR: ('passed') keeps this variable index, since a use of it cannot be repeated
// CHECK-NOT: OpSwitch
layout(constant_id = 0) const int COUNT = 2;
layout(binding = 0) buffer Many { float value; } many[16384];
layout(binding = 1) buffer Open { float value; } open[];
layout(binding = 2) buffer Sized { float value; } sized[COUNT];
layout(binding = 3) uniform sampler2D passed[2];
float together(sampler2D picture)
{
    barrier();
    return textureLod(picture, vec2(0), 0).x;
}
void main()
{
    uint i = gl_WorkGroupID.x;
    many[i].value = open[i].value + sized[i].value +
                    together(passed[nonuniformEXT(gl_LocalInvocationIndex)]);
}
