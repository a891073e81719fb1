#version 460
// RUN: -O
// RUN-BINDINGS: -O --preserve-bindings
// RUN-INTERFACE: -O --preserve-interface
// RUN-SPECIAL: -O --preserve-spec-constants
// CHECK-NOT: %{{picture|uv|LEVEL}}
// BINDINGS-NOT: %{{uv|LEVEL}}
// BINDINGS: %picture = OpVariable
// INTERFACE: OpEntryPoint {{.*}} %uv
// INTERFACE-NOT: %LEVEL
// SPECIAL-NOT: %{{picture|uv}}
// SPECIAL: %LEVEL = OpSpecConstant
layout(constant_id = 0) const float LEVEL = 1.0;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main()
{
    vec4 unused = textureLod(picture, uv, LEVEL);
    color = vec4(1.0);
}
