#version 460
// The index differs between fragments. Vulkan allows that in a uniform buffer, but not in a push
// constant, so only the first copy may go.
// RUN: -O
// CHECK: [[COPY:%[a-z0-9_]+]] = OpVariable %_ptr_Function__arr_v4float
// CHECK-NOT: OpVariable
// CHECK: OpAccessChain %_ptr_Uniform_v4float
// CHECK: OpAccessChain %_ptr_Function_v4float [[COPY]]
layout(binding = 0) uniform Bound { vec4 bound[4]; };
layout(push_constant) uniform Pushed { vec4 pushed[4]; };
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;
void main()
{
    vec4 first[4] = bound;
    vec4 second[4] = pushed;
    color = first[index] + second[index];
}
