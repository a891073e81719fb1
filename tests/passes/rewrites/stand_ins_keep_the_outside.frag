#version 450
// Each of these flags removes its own kind of declaration, and only if nothing names it.
// RUN: --eliminate-dead-const
// CHECK-NOT: SpecId 1
// CHECK: %NAMED = OpSpecConstant
// CHECK-DAG: %idle = OpVariable
// CHECK-DAG: %picture = OpVariable
// CHECK: OpStore %dead
//
// RUN-KEPT: --eliminate-dead-const --preserve-spec-constants
// KEPT: SpecId 1
//
// RUN-VARIABLES: --eliminate-dead-variables
// VARIABLES-NOT: %picture
// VARIABLES: SpecId 1
// VARIABLES-NOT: %picture
// VARIABLES: %idle = OpVariable
// VARIABLES: OpStore %dead
//
// RUN-BOUND: --eliminate-dead-variables --preserve-bindings
// BOUND: %picture = OpVariable
// ENV: vulkan1.0
layout(constant_id = 0) const float NAMED = 1;
layout(constant_id = 1) const float UNNAMED = 2;
layout(location = 0) in vec4 idle;
layout(binding = 1) uniform sampler2D picture;
layout(location = 0) out vec4 colour;
void main()
{
    float dead = NAMED;
    colour = vec4(1);
}
