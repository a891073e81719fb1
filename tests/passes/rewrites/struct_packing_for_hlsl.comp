#version 460
// RUN: --struct-packing=Data:hlslCbuffer
// STDERR: member 1 is put at 16, as spirv-opt puts it; Direct3D has it at 4
// CHECK: %Data 1 Offset 16{{$}}
// CHECK: %Data 2 Offset 28{{$}}
// CHECK: %Data 3 Offset 32{{$}}
// CHECK: %Data 4 Offset 48{{$}}
// CHECK: %Data 5 Offset 112{{$}}
// CHECK: %Data 6 Offset 128{{$}}
// CHECK: %Data 7 Offset 144{{$}}
struct Pair { vec2 both; };
layout(binding = 0) buffer Data { float a; vec3 b; float c; vec2 d; mat4 e; float f; Pair g; float h; };
void main() { a = h; }
