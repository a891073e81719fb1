/* Numbers to and from text, exactly, and whatever the locale. */
#ifndef SPVKIT_BASE_NUMERALS_H
#define SPVKIT_BASE_NUMERALS_H

#include "base/floats.h"
#include "base/text.h"

typedef enum NumeralStatus {
    NUMERAL_OK,
    NUMERAL_MALFORMED,
    NUMERAL_OUT_OF_RANGE
} NumeralStatus;

/* An integer as C writes it, in decimal, octal or hexadecimal, with an optional sign. Hexadecimal
 * may set the sign bit of a signed type. Signed results are sign-extended. `width` is 1 to 64. */
NumeralStatus numeral_parse_integer(const char *text, size_t length, uint32_t width, bool is_signed,
                                    uint64_t *bits);

/* Reads the decimal digits that `text` starts with. Returns where they end, or NULL if there are
 * none or they come to more than `most`. */
const char *numeral_scan_unsigned(const char *text, uint64_t most, uint64_t *value);

/* These give parts that float_join rounds correctly to any format, or return false. The first takes
 * the likes of 1, .5 and -2.5e-3; the second those of -0x1.8p+3. */
bool numeral_parse_decimal(const char *text, size_t length, FloatParts *parts);
bool numeral_parse_hex_float(const char *text, size_t length, FloatParts *parts);

/* The nearest double to what numeral_parse_decimal takes. */
bool numeral_parse_double(const char *text, size_t length, double *value);

/* What printf's "%.*g" gives in the C locale, for the parts of a number of at most 64 bits. */
void numeral_put_decimal(Text *text, FloatParts parts, uint32_t digit_count);

/* The fewest digits that round back to these bits, which must be a finite number: 0.1, 100, 1e+30.
 * It is also valid JSON. */
void numeral_put_shortest(Text *text, FloatFormat format, uint64_t bits);

/* The shortest form like 0x1.8p+3 that loses nothing. */
void numeral_put_hex_float(Text *text, FloatParts parts);

#endif
