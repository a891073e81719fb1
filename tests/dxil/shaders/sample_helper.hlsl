// dxc: -T ps_6_0 -E main
// DXC finds a helper by its coverage, and any one bit will do for that.
float main(uint index : SV_SampleIndex) : SV_Target { return ddx(IsHelperLane()) + index; }
