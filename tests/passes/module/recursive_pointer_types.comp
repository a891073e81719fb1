#version 460
// A recursive type stays while it is used, and goes with its forward declaration when it is not.
// RUN: -O
// CHECK-NOT: Unused
// CHECK: OpTypeForwardPointer %_ptr_PhysicalStorageBuffer_Node
// CHECK-NOT: OpTypeForwardPointer
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Unused;
layout(buffer_reference) buffer Node { Node next; uint value; };
layout(buffer_reference) buffer Unused { Unused other; };
layout(push_constant) uniform Push { Node head; };
void main()
{
    Unused dead;
    head.next.next.value = 1u;
}
