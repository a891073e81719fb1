#version 460
// COMPILE: -g
// RUN: --strip-debug=keep-reflection
// CHECK-NOT: {{OpString|OpSource|"main"$|"local"|"hidden"|"Own"|"inside"}}
// CHECK-DAG: OpName %Light "Light"
// CHECK-DAG: OpMemberName %Light 0 "power"
// CHECK-DAG: OpName %scene "scene"
// CHECK-DAG: OpName %SCALE "SCALE"
// CHECK-NOT: OpLine
// RUN-GONE: --strip-debug=keep-reflection
// GONE-NOT: {{"local"|"hidden"|"Own"|"inside"}}
struct Light { float power; };
struct Own { float inside; };
layout(constant_id = 0) const float SCALE = 2;
layout(binding = 0) buffer Scene { Light lights[2]; } scene;
Own hidden;
void main() {
    float local = SCALE;
    hidden.inside = local;
    scene.lights[1].power = hidden.inside;
}
