#version 460
// RUN: -O
// CHECK: OpEntryPoint {{.*}} %only_interpolated
// CHECK: [[P:%[0-9]+]] = OpAccessChain %_ptr_Input_{{.*}} %only_interpolated
// CHECK: InterpolateAtCentroid [[P]]
// CHECK: InterpolateAtSample %also_loaded
layout(location = 0) in vec2 only_interpolated[2];
layout(location = 2) in vec2 also_loaded;
layout(location = 0) out vec2 color;
void main()
{
    vec2 copy = also_loaded;
    color = copy + interpolateAtCentroid(only_interpolated[1]) + interpolateAtSample(also_loaded, 1);
}
