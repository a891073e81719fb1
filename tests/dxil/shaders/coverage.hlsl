// dxc: -T ps_6_0 -E main
// Before shader model 6.6, DXC takes a lane without coverage for a helper.

float2 main() : SV_Target {
    float helper = IsHelperLane();
    return float2(ddx_fine(helper), ddy_fine(helper));
}
