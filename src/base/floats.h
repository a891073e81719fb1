/* Binary floating-point formats, handled as bits so that no host setting changes a result. */
#ifndef SPVKIT_BASE_FLOATS_H
#define SPVKIT_BASE_FLOATS_H

#include "base/base.h"

/* What a format does with its largest exponent. */
typedef enum FloatSpecials {
    FLOAT_HAS_INFINITY, /* infinities and NaNs, as in IEEE 754 */
    FLOAT_HAS_ONE_NAN,  /* numbers, except for a fraction of all ones */
    FLOAT_ALL_FINITE
} FloatSpecials;

/* A sign bit, then the exponent, then the fraction. */
typedef struct FloatFormat {
    uint8_t exponent_bits, fraction_bits;
    uint8_t specials; /* FloatSpecials */
} FloatFormat;

typedef enum FloatClass {
    FLOAT_ZERO,
    FLOAT_DENORMAL,
    FLOAT_NORMAL,
    FLOAT_INFINITE,
    FLOAT_NAN
} FloatClass;

/* The number `significand` * 2^`exponent`, with a sign. */
typedef struct FloatParts {
    bool negative;
    int32_t exponent;
    uint64_t significand;
} FloatParts;

typedef enum FloatRounding {
    FLOAT_EXACT,
    FLOAT_ROUNDED,
    FLOAT_OVERFLOWED
} FloatRounding;

/* The IEEE 754 format of 16, 32 or 64 bits. */
static inline FloatFormat float_format(uint32_t width)
{
    uint8_t exponent_bits = width == 16 ? 5 : width == 32 ? 8 : 11;
    return (FloatFormat){exponent_bits, (uint8_t)(width - 1 - exponent_bits), FLOAT_HAS_INFINITY};
}

static inline int32_t float_bias(FloatFormat format)
{
    return (1 << (format.exponent_bits - 1)) - 1;
}

static inline uint64_t float_sign_bit(FloatFormat format)
{
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

static inline uint64_t double_to_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* How many bits it takes to write `value`; none for zero. */
static inline uint32_t bit_length(uint64_t value)
{
#if defined(__GNUC__)
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
#else
    uint32_t length = 0;
    for (; value; value >>= 1)
        length++;
    return length;
#endif
}

FloatClass float_classify(FloatFormat format, uint64_t bits);

/* Infinities and NaNs come apart as if the largest exponent were an ordinary one. */
FloatParts float_split(FloatFormat format, uint64_t bits);

/* Rounds to nearest, ties to even. Overflow gives the encoding after the largest number, which is
 * infinity where there is one. A caller that dropped nonzero bits below a significand of more than
 * 54 bits sets its lowest bit. `rounding` may be NULL. */
uint64_t float_join(FloatFormat format, FloatParts parts, FloatRounding *rounding);

/* The same, rounding towards zero. */
uint64_t float_join_truncating(FloatFormat format, FloatParts parts, FloatRounding *rounding);

/* These two take a width of 16, 32 or 64. A NaN stays a NaN, but loses its payload. */
double float_to_double(uint64_t bits, uint32_t width);
uint64_t float_from_double(double value, uint32_t width);

#endif
