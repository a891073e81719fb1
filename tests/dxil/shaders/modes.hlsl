// dxc: -T ps_6_7 -E main -Gis
// What needs an execution mode: strict arithmetic, and helper lanes in wave operations.

[WaveOpsIncludeHelperLanes]
float main(float a : A) : SV_Target {
    return WaveActiveSum(a * a);
}
