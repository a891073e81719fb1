#version 460
// The array that is split off a struct still holds pointers, and has to say how they alias.
// RUN: -O
// CHECK: OpDecorate [[ARRAY:%[a-z0-9_]+]] AliasedPointer
// CHECK: [[ARRAY]] = OpVariable %_ptr_Function__arr__ptr_PhysicalStorageBuffer
// CHECK-NOT: OpFunctionCall
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint value; };
layout(push_constant) uniform Push { Cell a, b; uint i, j; };
Cell choose()
{
    if (i > 9u)
        return a;
    Cell cells[2][2];
    cells[1][0] = cells[1][1] = a;
    cells[1][i] = b;
    return cells[1][j];
}
void main() { choose().value = 1u; }
