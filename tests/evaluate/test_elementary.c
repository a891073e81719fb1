/* Format conversion and the elementary functions, against the host's. */
#include "harness/unit.h"

#include <math.h>

#include "harness/random.h"
#include "spirv/evaluate/elementary.h"

enum {
    SAMPLES = 20000
};

static double random_finite(uint64_t *seed)
{
    double value = double_from_bits(random_bits(seed));
    return isfinite(value) ? value : 1;
}

/* Alternately uniform, and spread over many magnitudes close to `low`. */
static double random_between(uint64_t *seed, double low, double high)
{
    uint64_t bits = random_bits(seed);
    double fraction = ldexp((double)(bits >> 11), bits & 1 ? -53 : -53 - (int)(bits >> 1 & 63));
    return (float)(low + (high - low) * fraction);
}

static void assert_same(double actual, double expected)
{
    assert_int_equal(double_to_bits(actual), double_to_bits(expected));
}

static void assert_close(const char *name, double x, double actual, double expected, double units)
{
    if (!(fabs(actual - expected) <= units * 0x1p-52 * fabs(expected)))
        fail_msg("%s(%a) is %a, not %a", name, x, actual, expected);
}

TEST(every_half_survives_a_trip_through_double)
{
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
        double value = float_to_double(bits, 16);
        assert_int_equal(isnan(value) != 0, float_classify(float_format(16), bits) == FLOAT_NAN);
        if (!isnan(value))
            assert_int_equal(float_from_double(value, 16), bits);
    }
    assert_same(float_to_double(0x7BFF, 16), 65504);
    assert_same(float_to_double(0x8001, 16), -0x1p-24);
}

TEST(halves_round_to_nearest_even)
{
    for (uint64_t bits = 0; bits < 0x7C00; bits++) {
        double next = bits == 0x7BFF ? 65536 : float_to_double(bits + 1, 16);
        double tie = (float_to_double(bits, 16) + next) / 2;
        assert_int_equal(float_from_double(nextafter(tie, 0), 16), bits);
        assert_int_equal(float_from_double(tie, 16), bits + (bits & 1));
        assert_int_equal(float_from_double(nextafter(tie, INFINITY), 16), bits + 1);
    }
}

TEST(singles_round_as_the_host_does)
{
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        double x = ldexp((double)(int64_t)random_bits(&seed), i % 300 - 230);
        double expected = fabs(x) < 0x1.ffffffp127 ? (float)x : copysign(INFINITY, x);
        assert_same(float_to_double(float_from_double(x, 32), 32), expected);
    }
}

TEST(exact_functions_give_the_same_bits)
{
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        double x = i % 2 ? random_finite(&seed) : (i - SAMPLES / 2.0) / 8;
        assert_same(math_sqrt(fabs(x)), sqrt(fabs(x)));
        assert_same(math_trunc(x), trunc(x));
        assert_same(math_floor(x), floor(x));
        assert_same(math_round_even(x), nearbyint(x));
        assert_same(math_scale(x, i % 4000 - 2000), ldexp(x, i % 4000 - 2000));
    }
}

TEST(functions_of_one_argument_are_accurate)
{
    static const struct {
        const char *name;
        double (*ours)(double), (*reference)(double);
        double low, high;
        bool takes_negatives;
    } functions[] = {
        {"exp", math_exp, exp, 0, 700, true},
        {"exp2", math_exp2, exp2, 0, 1000, true},
        {"log", math_log, log, 1e-37, 4, false},
        {"log", math_log, log, 1, 1e20, false},
        {"log2", math_log2, log2, 1e-37, 4, false},
        {"sin", math_sin, sin, 0, MATH_LARGEST_ANGLE, true},
        {"cos", math_cos, cos, 0, MATH_LARGEST_ANGLE, true},
        {"tan", math_tan, tan, 0, MATH_LARGEST_ANGLE, true},
        {"asin", math_asin, asin, 0, 1, true},
        {"acos", math_acos, acos, 0, 1, true},
        {"atan", math_atan, atan, 0, 3, true},
        {"atan", math_atan, atan, 0, 1e15, true},
        {"sinh", math_sinh, sinh, 0, 100, true},
        {"cosh", math_cosh, cosh, 0, 100, true},
        {"tanh", math_tanh, tanh, 0, 1000, true},
        {"asinh", math_asinh, asinh, 0, 1e10, true},
        {"acosh", math_acosh, acosh, 1, 1e10, false},
        {"atanh", math_atanh, atanh, 0, 0.9999999, true},
    };
    uint64_t seed = 3;
    for (size_t f = 0; f < COUNT_OF(functions); f++) {
        for (int i = 0; i < SAMPLES; i++) {
            double x = random_between(&seed, functions[f].low, functions[f].high);
            x = functions[f].takes_negatives && i % 2 ? -x : x;
            assert_close(functions[f].name, x, functions[f].ours(x), functions[f].reference(x), 4);
        }
    }
}

TEST(functions_of_two_arguments_are_accurate)
{
    uint64_t seed = 4;
    for (int i = 0; i < SAMPLES; i++) {
        double x = random_between(&seed, 1e-3, 100), y = random_between(&seed, 0, 12);
        y = i & 1 ? -y : y;
        assert_close("pow", x, math_pow(x, y), pow(x, y), 2 + 2 * fabs(y * log2(x)));
        x = i & 2 ? -x : x;
        assert_close("atan2", x, math_atan2(y, x), atan2(y, x), 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_survives_a_trip_through_double),
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(singles_round_as_the_host_does),
        cmocka_unit_test(exact_functions_give_the_same_bits),
        cmocka_unit_test(functions_of_one_argument_are_accurate),
        cmocka_unit_test(functions_of_two_arguments_are_accurate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
