#version 460
// Each store is of a trip count, or of the counter that leaves the loop.
// RUN: -O
// CHECK-NOT: OpLoopMerge
// CHECK: OpStore {{.*}} %uint_4{{$}}
// CHECK: OpStore {{.*}} %uint_3{{$}}
// CHECK: OpStore {{.*}} %uint_0{{$}}
// CHECK: OpStore {{.*}} %uint_2{{$}}
// CHECK: OpStore {{.*}} %uint_12{{$}}
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint counts[5]; };
#define COUNT(slot, head) { uint n = 0u; [[unroll]] for head n++; counts[slot] = n; }
void main()
{
    COUNT(0, (uint8_t i = uint8_t(254); i != uint8_t(2); i++))
    COUNT(1, (int i = 0x7ffffffd; i > 0; i++))
    COUNT(2, (uint i = 0xfffffffeu; i < 2u; i++))
    COUNT(3, (uint64_t i = 0ul; i < 0x180000000ul; i += 0x100000000ul))
    uint i = 0u;
    [[unroll]] while (i < 10u)
        i += 3u;
    counts[4] = i;
}
