#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// VERIFY:
// RUN-LISTS: --remove-unused-interface-variables
// LISTS: OpEntryPoint Vertex %main "main" {{(%_ %used|%used %_)$}}
// RUN-CAPABILITIES: --dead-code --trim-capabilities
// CAPABILITIES-NOT: Int64
layout(location = 0) in vec4 used;
layout(location = 1) in vec4 unused;
void main()
{
    int64_t dead = 1;
    gl_Position = used;
}
