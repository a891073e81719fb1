#version 450
// An exclusive scan of each workgroup's 128 values: a sweep up a tree in shared memory, then down.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Values { uint values[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Sums { uint sums[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Totals { uint totals[]; };

const uint COUNT = gl_WorkGroupSize.x * 2u;
shared uint tree[COUNT + COUNT / 32u];

// Padding keeps the accesses of a level in different banks.
uint padded(uint index) { return index + (index >> 5); }

void children(uint stride, out uint left, out uint right)
{
    left = padded(stride * (2u * gl_LocalInvocationIndex + 1u) - 1u);
    right = padded(stride * (2u * gl_LocalInvocationIndex + 2u) - 1u);
}

void main()
{
    uint lane = gl_LocalInvocationIndex, base = gl_WorkGroupID.x * COUNT, left, right;
    for (uint i = lane; i < COUNT; i += gl_WorkGroupSize.x)
        tree[padded(i)] = values[base + i];
    for (uint stride = 1u; stride < COUNT; stride <<= 1) {
        barrier();
        children(stride, left, right);
        if (lane < COUNT / (2u * stride))
            tree[right] += tree[left];
    }
    if (lane == 0u) {
        totals[gl_WorkGroupID.x] = tree[padded(COUNT - 1u)];
        tree[padded(COUNT - 1u)] = 0u;
    }
    for (uint stride = COUNT / 2u; stride > 0u; stride >>= 1) {
        barrier();
        children(stride, left, right);
        if (lane < COUNT / (2u * stride)) {
            uint carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier();
    for (uint i = lane; i < COUNT; i += gl_WorkGroupSize.x)
        sums[base + i] = tree[padded(i)];
}
