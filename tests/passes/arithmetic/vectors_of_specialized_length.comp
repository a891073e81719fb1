#version 460
// There is no constant to put in the comparison's place.
// RUN: -O
// CHECK: OpSLessThan
#extension GL_EXT_long_vector : require
layout(constant_id = 0) const uint N = 5;
layout(binding = 0) buffer Data { int i; };

void main()
{
    vector<int, N> v;
    v[1] = i;
    i = int(lessThan(v, v)[1]);
}
