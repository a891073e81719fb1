#version 460
// The load inside the critical section may see what an earlier fragment stored.
// RUN: -O
// CHECK: OpLoad %uint
// CHECK: OpBeginInvocationInterlockEXT
// CHECK: OpLoad %uint
// CHECK: OpStore
// CHECK-NEXT: OpEndInvocationInterlockEXT
// CHECK-NOT: InvocationInterlock
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(binding = 0) coherent buffer Data { uint count; };
void main()
{
    uint before = count;
    beginInvocationInterlockARB();
    count += before;
    endInvocationInterlockARB();
}
