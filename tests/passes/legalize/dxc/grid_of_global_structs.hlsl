// dxc: -T ps_6_0
// The parts of the outer arrays are named by one flat index.
struct Layer { Texture2D maps[2]; };
Layer layers[2][3];

float4 main() : SV_Target {
    return layers[1][1].maps[1].Load(0) - layers[0][2].maps[0].Load(0);
}
