#version 460
#extension GL_EXT_nonuniform_qualifier : require
// RUN: --descriptor-scalar-replacement
// STDERR: ('open') is not split, since its length is not a plain constant
// STDERR: ('sized') is not split, since its length is not a plain constant
// UNCHANGED:
layout(constant_id = 0) const int COUNT = 2;
layout(binding = 0) buffer Open { uint value; } open[];
layout(binding = 1) buffer Sized { uint value; } sized[COUNT];
void main() { open[gl_WorkGroupID.x].value = sized[0].value; }
