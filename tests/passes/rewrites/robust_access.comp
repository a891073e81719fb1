#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Indices that are in range stay what they are, at any width.
// RUN: --graphics-robust-access
// VERIFY:
// CHECK: [[FIXED:%[0-9]+]] = OpExtInst %uint %{{[0-9]+}} UMin %{{[0-9]+}} %uint_4{{$}}
// CHECK: [[LANE:%[0-9]+]] = OpExtInst %uint %{{[0-9]+}} UMin %{{[0-9]+}} %uint_3{{$}}
// CHECK: OpAccessChain {{.*}} [[FIXED]] [[LANE]]
// CHECK: OpISub %uint %SIZE %uint_1
// CHECK: OpArrayLength
// CHECK: [[OPEN:%[0-9]+]] = OpExtInst %uint %{{[0-9]+}} UMin
// CHECK: OpAccessChain {{.*}} [[OPEN]]
layout(constant_id = 0) const int SIZE = 4;
layout(binding = 0) buffer Data { uint pick; uvec4 table[5]; uint rest[]; } data[2];
shared uint tile[SIZE];
void main()
{
    uint i = data[0].pick;
    uint value = data[0].table[i % 5][int16_t(i & 3)];
    tile[i & 3] = value;
    data[1].rest[i & 1] = tile[i & 3];
}
