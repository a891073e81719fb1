/* Elementary functions without libm, whose results differ from one platform to the next.
 *
 * Arguments are finite and inside the function's domain. math_sqrt is correctly rounded; the others
 * are within a few units in the last place, which leaves 25 bits to spare for binary32. */
#ifndef SPVKIT_SPIRV_EVALUATE_ELEMENTARY_H
#define SPVKIT_SPIRV_EVALUATE_ELEMENTARY_H

#include "base/floats.h"

#define MATH_PI 3.14159265358979323846

static inline FloatParts math_split(double x)
{
    return float_split(float_format(64), double_to_bits(x));
}

/* The largest magnitude that sine, cosine and tangent take. */
#define MATH_LARGEST_ANGLE 1024.0

static inline bool math_sign_bit(double x)
{
    return double_to_bits(x) >> 63;
}

static inline double math_abs(double x)
{
    return math_sign_bit(x) ? -x : x;
}

static inline double math_copy_sign(double magnitude, double sign)
{
    return math_sign_bit(magnitude) == math_sign_bit(sign) ? magnitude : -magnitude;
}

double math_trunc(double x);
double math_floor(double x);
double math_round_even(double x);

/* x * 2^exponent */
double math_scale(double x, int32_t exponent);

double math_sqrt(double x);
double math_exp(double x);
double math_exp2(double x);
double math_log(double x);
double math_log2(double x);

/* For x > 0. The error grows with the result's exponent, by about a unit for each. */
double math_pow(double x, double y);

double math_sin(double x);
double math_cos(double x);
double math_tan(double x);
double math_asin(double x);
double math_acos(double x);
double math_atan(double x);
double math_atan2(double y, double x);

double math_sinh(double x);
double math_cosh(double x);
double math_tanh(double x);

/* These two square their argument, which must therefore be below 2^500. */
double math_asinh(double x);
double math_acosh(double x);
double math_atanh(double x);

#endif
