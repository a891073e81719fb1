// dxc: -T ps_6_0 -E main
// Direct3D gives each sample the coverage of its whole pixel.
float main(uint coverage : SV_Coverage, uint index : SV_SampleIndex) : SV_Target {
    return countbits(coverage) + index;
}
