// dxc: -T ps_6_0
// Each turn interpolates the same temporary, which holds another input.
float2 main(float2 uv[3] : UV) : SV_Target {
    float2 sum = 0;
#ifdef TWIN
    sum = EvaluateAttributeCentroid(uv[0]);
    sum = 2 * sum + EvaluateAttributeCentroid(uv[1]);
    sum = 2 * sum + EvaluateAttributeCentroid(uv[2]);
#else
    for (int i = 0; i < 3; i++)
        sum = 2 * sum + EvaluateAttributeCentroid(uv[i]);
#endif
    return sum;
}
