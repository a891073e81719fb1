#version 460
#extension GL_EXT_scalar_block_layout : require
// VAL: --scalar-block-layout
// RUN: --scalar-block-layout --struct-packing=InArray:std430
// RUN-MEMBER: --scalar-block-layout --struct-packing=Member:std430
// ERROR: it would outgrow its place
struct InArray { float a; vec4 b; };
struct Member { float a; vec4 b; };
layout(binding = 0, scalar) buffer Data { InArray list[2]; Member member; float last; };
void main() { last = list[1].a + member.a; }
