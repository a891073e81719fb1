#version 450
// target: vulkan1.1
#extension GL_EXT_control_flow_attributes : require
// Sorts each workgroup's 64 entries. The unrolled loops step by shifts and hold barriers.
layout(local_size_x = 64) in;
layout(constant_id = 0) const bool DESCENDING = false;

struct Entry {
    uint key;
    uint value;
};

layout(set = 0, binding = 0, std430) buffer Entries { Entry entries[]; };
shared Entry tile[64];

bool precedes(Entry a, Entry b)
{
    if (a.key != b.key)
        return (a.key < b.key) != DESCENDING;
    return a.value < b.value;
}

void exchange(inout Entry own, uint distance, bool ascending)
{
    uint lane = gl_LocalInvocationIndex;
    tile[lane] = own;
    barrier();
    Entry other = tile[lane ^ distance];
    barrier();
    if (precedes(other, own) == (((lane & distance) == 0u) == ascending))
        own = other;
}

void main()
{
    Entry own = entries[gl_GlobalInvocationID.x];
    [[unroll]] for (uint run = 2u; run <= 64u; run <<= 1) {
        [[unroll]] for (uint distance = run >> 1; distance != 0u; distance >>= 1)
            exchange(own, distance, (gl_LocalInvocationIndex & run) == 0u);
    }
    entries[gl_GlobalInvocationID.x] = own;
}
