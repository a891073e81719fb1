// Elements of one array are chosen by their index, which is NonUniform if the choice may differ.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK: OpCapability SampledImageArrayNonUniformIndexing
// CHECK: OpDecorate [[INDEX:%[0-9]+]] NonUniform
// CHECK: OpDecorate [[POINTER:%[0-9]+]] NonUniform
// CHECK: OpDecorate [[IMAGE:%[0-9]+]] NonUniform
// CHECK: [[POINTER]] = OpAccessChain {{.*}} %maps [[INDEX]]
// CHECK: OpImageFetch %v4float [[IMAGE]]
// CHECK-NOT: OpImageFetch
// REFERENCE: #extension GL_EXT_samplerless_texture_functions : require
// REFERENCE: layout(binding = 0) uniform texture2D maps[3];
// REFERENCE: layout(location = 0) in vec2 uv;
// REFERENCE: layout(location = 0) out vec4 color;
// REFERENCE: void main() { color = uv.x > 0.3 ? texelFetch(maps[2], ivec2(1), 0) : texelFetch(maps[1], ivec2(1), 0); }
Texture2D maps[3] : register(t0);
float4 main(float2 uv : UV) : SV_Target
{
    Texture2D t = uv.x > 0.3 ? maps[2] : maps[1];
    return t.Load(int3(1, 1, 0));
}
