#version 460
// VAL: --scalar-block-layout
// RUN-STD140: --struct-packing=Data:std140
// RUN-STD430: --struct-packing=Data:std430
// RUN-SCALAR: --scalar-block-layout --struct-packing=Data:scalar
//
// STD140: %Data 1 Offset 16{{$}}
// STD140: %Data 2 Offset 28{{$}}
// STD140: %Data 3 Offset 32{{$}}
// STD140: %Data 4 Offset 48{{$}}
// STD140: %Data 5 Offset 112{{$}}
// STD140: %Data 6 Offset 128{{$}}
// STD140: %Data 7 Offset 144{{$}}
//
// STD430: %Data 1 Offset 16{{$}}
// STD430: %Data 2 Offset 28{{$}}
// STD430: %Data 3 Offset 32{{$}}
// STD430: %Data 4 Offset 48{{$}}
// STD430: %Data 5 Offset 112{{$}}
// STD430: %Data 6 Offset 120{{$}}
// STD430: %Data 7 Offset 128{{$}}
//
// SCALAR: %Data 1 Offset 4{{$}}
// SCALAR: %Data 2 Offset 16{{$}}
// SCALAR: %Data 3 Offset 20{{$}}
// SCALAR: %Data 4 Offset 28{{$}}
// SCALAR: %Data 5 Offset 92{{$}}
// SCALAR: %Data 6 Offset 96{{$}}
// SCALAR: %Data 7 Offset 104{{$}}
struct Pair { vec2 both; };
layout(binding = 0) buffer Data {
    float a;
    layout(offset = 64) vec3 b;
    layout(offset = 128) float c;
    layout(offset = 192) vec2 d;
    layout(offset = 256) mat4 e;
    layout(offset = 384) float f;
    layout(offset = 448) Pair g;
    layout(offset = 512) float h;
};
void main() { a = h; }
