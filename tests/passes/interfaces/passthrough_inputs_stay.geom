#version 450
// These inputs go on to the next stage without any instruction naming them.
// RUN: -O
// RUN: -Os --remove-unused-interface-variables
// CHECK: OpEntryPoint Geometry
// CHECK-DAG: %gl_in{{ |$}}
// CHECK-DAG: %color{{ |$}}
// CHECK: OpExecutionMode
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(location = 0, passthrough) in vec4 color[];
void main() { gl_Layer = 1; }
