// A kernel's arithmetic is IEEE 754's, so every bit of these results counts.
#pragma OPENCL FP_CONTRACT OFF

static float add(float x, float y) { return x + y; }
static float times(float x, float y) { return x * y; }
static float over(float x, float y) { return x / y; }

kernel void test(global int *out, global const int *in)
{
    out += 8 * get_global_id(0);
    float x = in[8 * get_global_id(0)] / 7.0f;
    out[0] = as_int(add(add(x, 12582912.0f), -12582912.0f));
    out[1] = as_int(times(times(x, 0.1f), 3.0f));
    out[2] = as_int(times(-x, 0.0f));
    out[3] = as_int(add(times(-x, 0.0f), 0.0f));
    out[4] = as_int(fmod(10000.125f, 0.3f));
    out[5] = as_int(over(2.0f, 3.0f));
    out[6] = as_int(over(times(x, 1e38f), 1e38f));
    out[7] = as_int(convert_float_rtz(16777219) + convert_int_sat(3e9f));
}
