#version 450
// target: vulkan1.2
#extension GL_EXT_buffer_reference : require
// Buffer references: a recursive type, and pointers in locals, parameters and results.
layout(local_size_x = 1) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node {
    Node next;
    uint value;
    uint visits;
};

layout(push_constant) uniform Lists {
    Node first;
    Node second;
} lists;
layout(set = 0, binding = 0, std430) writeonly buffer Results { uint results[]; };

Node larger(Node a, Node b)
{
    if (a.value > b.value)
        return a;
    return b;
}

void main()
{
    if (gl_GlobalInvocationID != uvec3(0u))
        return;
    Node node = larger(lists.first, lists.second);
    uint sum = 0u;
    for (int i = 0; i < 3; i++) {
        uint before = lists.first.visits;
        node.visits += 1u;
        sum += node.value + (lists.first.visits - before);
        node = node.next;
    }
    results[0] = sum;
}
