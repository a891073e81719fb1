#version 460
// The unread input turns on sample shading, however deep the decoration is.
// RUN: -O
// RUN: --remove-unused-interface-variables -Os
// CHECK: OpEntryPoint Fragment %main "main" %color %lights{{$}}
layout(location = 0) in Light { sample vec4 direction; } lights[2];
layout(location = 2) in Fog { vec4 density; } fog[2];
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(1.0);
}
