#include "base/floats.h"

static uint64_t infinity_bits(FloatFormat format)
{
    return low_bits(format.exponent_bits) << format.fraction_bits;
}

static uint64_t largest_finite_bits(FloatFormat format)
{
    if (format.specials == FLOAT_HAS_INFINITY)
        return infinity_bits(format) - 1;
    return float_sign_bit(format) - (format.specials == FLOAT_HAS_ONE_NAN ? 2 : 1);
}

FloatClass float_classify(FloatFormat format, uint64_t bits)
{
    uint64_t magnitude = bits & (float_sign_bit(format) - 1);
    if (magnitude >> format.fraction_bits == 0)
        return magnitude ? FLOAT_DENORMAL : FLOAT_ZERO;
    if (magnitude <= largest_finite_bits(format))
        return FLOAT_NORMAL;
    return magnitude == infinity_bits(format) ? FLOAT_INFINITE : FLOAT_NAN;
}

FloatParts float_split(FloatFormat format, uint64_t bits)
{
    int32_t biased = (int32_t)(bits >> format.fraction_bits & low_bits(format.exponent_bits));
    uint64_t leading_one = (uint64_t)(biased != 0) << format.fraction_bits;
    return (FloatParts){(bits & float_sign_bit(format)) != 0,
                        MAX(biased, 1) - float_bias(format) - format.fraction_bits,
                        leading_one | (bits & low_bits(format.fraction_bits))};
}

/* `value` / 2^`shift`, for a positive shift. */
static uint64_t shift_rounding(uint64_t value, int64_t shift, bool to_nearest, bool *exact)
{
    if (shift > 64) {
        *exact = value == 0;
        return 0;
    }
    uint64_t kept = shift == 64 ? 0 : value >> shift;
    uint64_t dropped = value & low_bits((uint32_t)shift), half = UINT64_C(1) << (shift - 1);
    *exact = dropped == 0;
    return kept + (to_nearest && (dropped > half || (dropped == half && (kept & 1))));
}

static uint64_t join(FloatFormat format, FloatParts parts, bool to_nearest, FloatRounding *rounding)
{
    uint64_t magnitude = 0, largest = largest_finite_bits(format);
    bool exact = true;
    if (parts.significand) {
        int64_t leading = (int64_t)parts.exponent + bit_length(parts.significand) - 1;
        int64_t biased = MAX(leading + float_bias(format), 1);
        int64_t shift = biased - float_bias(format) - format.fraction_bits - parts.exponent;
        uint64_t significand = shift <= 0
                                   ? parts.significand << -shift
                                   : shift_rounding(parts.significand, shift, to_nearest, &exact);
        /* The leading one, and any carry out of the rounding, add to the exponent. */
        magnitude = biased >> format.exponent_bits
                        ? UINT64_MAX
                        : ((uint64_t)(biased - 1) << format.fraction_bits) + significand;
    }
    if (rounding)
        *rounding = magnitude > largest ? FLOAT_OVERFLOWED : exact ? FLOAT_EXACT : FLOAT_ROUNDED;
    return MIN(magnitude, largest + 1) | (parts.negative ? float_sign_bit(format) : 0);
}

uint64_t float_join(FloatFormat format, FloatParts parts, FloatRounding *rounding)
{
    return join(format, parts, true, rounding);
}

uint64_t float_join_truncating(FloatFormat format, FloatParts parts, FloatRounding *rounding)
{
    return join(format, parts, false, rounding);
}

static uint64_t convert(FloatFormat from, FloatFormat to, uint64_t bits)
{
    FloatParts parts = float_split(from, bits);
    FloatClass kind = float_classify(from, bits);
    if (kind < FLOAT_INFINITE)
        return float_join(to, parts, NULL);
    uint64_t quiet = (uint64_t)(kind == FLOAT_NAN) << (to.fraction_bits - 1);
    return (parts.negative ? float_sign_bit(to) : 0) | infinity_bits(to) | quiet;
}

double float_to_double(uint64_t bits, uint32_t width)
{
    return double_from_bits(convert(float_format(width), float_format(64), bits));
}

uint64_t float_from_double(double value, uint32_t width)
{
    return convert(float_format(64), float_format(width), double_to_bits(value));
}
