#version 460
// RUN: -O
// CHECK: OpStore {{.*}} %uint_1
// CHECK: OpStore {{.*}} %float_2
// CHECK: OpLoad %uint
#extension GL_EXT_shared_memory_block : require
shared Integers { uint as_integer; };
shared Floats { float as_float; };
layout(binding = 0) buffer Result { uint seen; };
void main()
{
    as_integer = 1u;
    as_float = 2.0;
    seen = as_integer;
}
