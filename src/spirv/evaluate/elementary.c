/* Each function reduces its argument to a small range and sums a Taylor series there. */
#include "spirv/evaluate/elementary.h"

#define LN2 0.69314718055994530942
#define LOG2_E 1.44269504088896340736
#define SQRT2 1.41421356237309504880

/* ln 2 and pi/2 in pieces short enough that their products with small integers are exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define HALF_PI_HIGH 0x1.921fb54442p+0
#define HALF_PI_MIDDLE 0x1.a308d31318p-41
#define HALF_PI_LOW 0x1.8a2e03707344ap-81

/* Powers of two and of e beyond this overflow, or vanish. */
#define HUGE_EXPONENT 1100.0

double math_trunc(double x)
{
    return math_abs(x) < 0x1p52 ? math_copy_sign((double)(int64_t)x, x) : x;
}

double math_floor(double x)
{
    double whole = math_trunc(x);
    return whole > x ? whole - 1 : whole;
}

double math_round_even(double x)
{
    double whole = math_trunc(x), fraction = math_abs(x - whole);
    bool away = fraction > 0.5 || (fraction == 0.5 && (int64_t)whole % 2 != 0);
    return away ? whole + math_copy_sign(1, x) : whole;
}

static double join(FloatParts parts)
{
    return double_from_bits(float_join(float_format(64), parts, NULL));
}

double math_scale(double x, int32_t exponent)
{
    FloatParts parts = math_split(x);
    parts.exponent += exponent;
    return join(parts);
}

/* Long-hand extraction, a bit at a time, so that the rounding is exact. */
double math_sqrt(double x)
{
    FloatParts parts = math_split(x);
    if (!parts.significand)
        return x;
    int32_t shift = 63 - (int32_t)bit_length(parts.significand);
    shift += (parts.exponent - shift) % 2 != 0;

    enum {
        ROOT_BITS = 56
    };
    uint64_t pairs = parts.significand << shift, root = 0, remainder = 0;
    for (int i = 0; i < ROOT_BITS; i++, pairs <<= 2) {
        remainder = remainder << 2 | pairs >> 62;
        uint64_t trial = root << 2 | 1, fits = remainder >= trial;
        remainder -= fits * trial;
        root = root << 1 | fits;
    }
    int32_t exponent = (parts.exponent - shift) / 2 - (ROOT_BITS - 32);
    return join((FloatParts){false, exponent, root | (remainder != 0)});
}

/* e^x - 1 for |x| <= 1. */
static double exp_series(double x)
{
    double sum = 0;
    for (int n = 19; n > 0; n--)
        sum = (1 + sum) * (x / n);
    return sum;
}

static double clamp_exponent(double x)
{
    return MAX(MIN(x, HUGE_EXPONENT), -HUGE_EXPONENT);
}

double math_exp(double x)
{
    x = clamp_exponent(x);
    double twos = math_round_even(x * LOG2_E);
    return math_scale(1 + exp_series(x - twos * LN2_HIGH - twos * LN2_LOW), (int32_t)twos);
}

double math_exp2(double x)
{
    x = clamp_exponent(x);
    double twos = math_round_even(x);
    return math_scale(1 + exp_series((x - twos) * LN2), (int32_t)twos);
}

static double exp_minus_one(double x)
{
    return math_abs(x) <= 1 ? exp_series(x) : math_exp(x) - 1;
}

/* x + x * ratio / 3 + x * ratio^2 / 5 ...: atanh for a ratio of x^2 and atan for -x^2. */
static double odd_series(double x, double ratio, int last_power)
{
    double sum = 0;
    for (int n = last_power; n > 1; n -= 2)
        sum = (sum + 1.0 / n) * ratio;
    return x + x * sum;
}

/* The natural logarithm of x / 2^twos, for the power of two that is nearest to x. */
static double log_of_fraction(double x, int32_t *twos)
{
    FloatParts parts = math_split(x);
    *twos = parts.exponent + (int32_t)bit_length(parts.significand) - 1;
    double fraction = math_scale(x, -*twos);
    if (fraction > SQRT2) {
        fraction /= 2;
        ++*twos;
    }
    double s = (fraction - 1) / (fraction + 1);
    return 2 * odd_series(s, s * s, 23);
}

double math_log(double x)
{
    int32_t twos;
    double rest = log_of_fraction(x, &twos);
    return twos * LN2_HIGH + (rest + twos * LN2_LOW);
}

double math_log2(double x)
{
    int32_t twos;
    double rest = log_of_fraction(x, &twos);
    return twos + rest * LOG2_E;
}

/* The quotient makes up for the digits of x that the sum lost. */
static double log_of_one_plus(double x)
{
    double sum = 1 + x;
    return sum == 1 ? x : math_log(sum) * (x / (sum - 1));
}

double math_pow(double x, double y)
{
    return math_exp2(y * math_log2(x));
}

/* For |x| <= pi/4: cos x if `last_power` is even, and sin x / x if it is odd. */
static double alternating_series(double x, int last_power)
{
    double sum = 1;
    for (int n = last_power; n > 1; n -= 2)
        sum = 1 - sum * (x * x / (n * (n - 1)));
    return sum;
}

/* sin(x + quarter_turns * pi/2) */
static double shifted_sine(double x, uint32_t quarter_turns)
{
    double turns = math_round_even(x * (2 / MATH_PI));
    if (turns != 0)
        x = x - turns * HALF_PI_HIGH - turns * HALF_PI_MIDDLE - turns * HALF_PI_LOW;
    quarter_turns += (uint32_t)(int32_t)turns;
    double sine = quarter_turns & 1 ? alternating_series(x, 18) : x * alternating_series(x, 19);
    return quarter_turns & 2 ? -sine : sine;
}

double math_sin(double x)
{
    return shifted_sine(x, 0);
}

double math_cos(double x)
{
    return shifted_sine(x, 1);
}

double math_tan(double x)
{
    return math_sin(x) / math_cos(x);
}

/* For 0 <= x <= 1. Past tan(pi/8) it measures from pi/4. */
static double small_atan(double x)
{
    bool turned = x > SQRT2 - 1;
    if (turned)
        x = (x - 1) / (x + 1);
    return odd_series(x, -x * x, 43) + (turned ? MATH_PI / 4 : 0);
}

double math_atan2(double y, double x)
{
    double rise = math_abs(y), run = math_abs(x);
    double angle = rise <= run ? small_atan(rise / run) : MATH_PI / 2 - small_atan(run / rise);
    return math_copy_sign(x < 0 ? MATH_PI - angle : angle, y);
}

double math_atan(double x)
{
    return math_atan2(x, 1);
}

static double other_leg(double x)
{
    return math_sqrt((1 - x) * (1 + x));
}

double math_asin(double x)
{
    return math_atan2(x, other_leg(x));
}

double math_acos(double x)
{
    return math_atan2(other_leg(x), x);
}

double math_sinh(double x)
{
    return math_copy_sign((exp_minus_one(x) - exp_minus_one(-x)) / 2, x);
}

double math_cosh(double x)
{
    return (math_exp(x) + math_exp(-x)) / 2;
}

double math_tanh(double x)
{
    double decay = exp_minus_one(-2 * math_abs(x));
    return math_copy_sign(decay / (decay + 2), x);
}

double math_asinh(double x)
{
    double excess = math_abs(x) + x * x / (1 + math_sqrt(1 + x * x));
    return math_copy_sign(log_of_one_plus(excess), x);
}

double math_acosh(double x)
{
    return log_of_one_plus(x - 1 + math_sqrt((x - 1) * (x + 1)));
}

double math_atanh(double x)
{
    double size = math_abs(x);
    return math_copy_sign(log_of_one_plus(2 * size / (1 - size)) / 2, x);
}
