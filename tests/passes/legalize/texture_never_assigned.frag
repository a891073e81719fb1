// DXC's legalization takes this too.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// STDERR: warning: this resource is used, but was never assigned
// CHECK: OpUndef
float4 main() : SV_Target
{
    Texture2D t;
    return t.Load(int3(0, 0, 0));
}
