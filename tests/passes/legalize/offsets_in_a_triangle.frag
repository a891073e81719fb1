// The inner loop counts up to the outer one's counter, and a branch decides the offset.
// ENV: vulkan1.1
// COMPILE: -D -Od -e main
// INPUT-VAL: none
// RUN: --legalize-hlsl
// CHECK-NOT: OpLoopMerge
// CHECK-COUNT-3: ConstOffset
// CHECK-NOT: Offset
Texture2D map : register(t0);
float4 main() : SV_Target
{
    float4 r = 0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < y; x++) {
            int2 d = int2(1, 2);
            if (x == 1)
                d = int2(3, 0);
            r = 2 * r + map.Load(int3(2, 2, 0), d);
        }
    }
    return r;
}
