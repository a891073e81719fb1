/* Both directions go through one exact operation: scaling a long decimal by a power of two.
 * Dividing by two is multiplying by five and moving the point, so no division is needed. */
#include "base/numerals.h"

enum {
    LIMB_DIGITS = 9,
    LIMB_BASE = 1000000000,
    /* No double, nor a tie between two, has more digits, so later ones only count as nonzero. */
    KEPT_DIGITS = 800,
    /* Beyond ten to this power, every format overflows or gives zero. */
    LARGEST_POWER = 330,
    /* Scaling by up to 2^1200 either way adds fewer than 840 digits. */
    MOST_LIMBS = (KEPT_DIGITS + 840) / LIMB_DIGITS + 2,
    HUGE_EXPONENT = 1 << 20,
    DOUBLE_DIGITS = 17 /* tell all doubles apart */
};

/* The integer in `limbs`, least significant first, times 10^exponent. */
typedef struct Decimal {
    uint32_t count;
    int32_t exponent;
    uint32_t limbs[MOST_LIMBS];
} Decimal;

typedef struct Digits {
    char *first; /* not a zero */
    int32_t count;
    int32_t point; /* how many digits are before it; may be negative or beyond the count */
    char buffer[MOST_LIMBS * LIMB_DIGITS];
} Digits;

static void multiply_add(Decimal *number, uint32_t factor, uint64_t carry)
{
    for (uint32_t i = 0; i < number->count; i++) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)(carry % LIMB_BASE);
        carry /= LIMB_BASE;
    }
    for (; carry; carry /= LIMB_BASE) {
        assert(number->count < MOST_LIMBS);
        number->limbs[number->count++] = (uint32_t)(carry % LIMB_BASE);
    }
}

static void scale_by_power_of_two(Decimal *number, int32_t power)
{
    uint32_t base = power < 0 ? 5 : 2;
    number->exponent += MIN(power, 0);
    for (int32_t left = power < 0 ? -power : power; left > 0;) {
        uint32_t factor = 1;
        for (; left > 0 && factor <= UINT32_MAX / 5; left--)
            factor *= base;
        multiply_add(number, factor, 0);
    }
}

/* The number must not be zero. */
static void spell(const Decimal *number, Digits *digits)
{
    char *end = digits->buffer + sizeof digits->buffer, *first = end;
    for (uint32_t i = 0; i < number->count; i++) {
        uint32_t limb = number->limbs[i];
        for (int n = 0; n < LIMB_DIGITS && (limb || i + 1 < number->count); n++, limb /= 10)
            *--first = (char)('0' + limb % 10);
    }
    digits->first = first;
    digits->count = (int32_t)(end - first);
    digits->point = digits->count + number->exponent;
}

static bool has_nonzero_from(const Digits *digits, int32_t index)
{
    while (index < digits->count && digits->first[index] == '0')
        index++;
    return index < digits->count;
}

typedef struct Reader {
    const char *at, *end;
} Reader;

static bool accept(Reader *reader, char c, char alternative)
{
    bool found = reader->at != reader->end && (*reader->at == c || *reader->at == alternative);
    reader->at += found;
    return found;
}

static bool accept_sign(Reader *reader)
{
    return accept(reader, '-', '+') && reader->at[-1] == '-';
}

static bool accept_digit(Reader *reader, uint32_t base, uint32_t *digit)
{
    if (reader->at == reader->end)
        return false;
    uint32_t c = (unsigned char)*reader->at, letter = (c | 0x20) - 'a';
    *digit = c - '0' < 10 ? c - '0' : letter < 6 ? letter + 10 : base;
    reader->at += *digit < base;
    return *digit < base;
}

/* A digit of a number that may have one point, which sets `after_point`. */
static bool accept_fraction_digit(Reader *reader, uint32_t base, uint32_t *digit, bool *after_point)
{
    *after_point = *after_point || accept(reader, '.', '.');
    return accept_digit(reader, base, digit);
}

static bool add_exponent(Reader *reader, int64_t *exponent)
{
    bool negative = accept_sign(reader);
    const char *start = reader->at;
    int64_t value = 0;
    for (uint32_t digit; accept_digit(reader, 10, &digit);)
        value = MIN(value * 10 + digit, INT64_C(1) << 40);
    *exponent += negative ? -value : value;
    return reader->at != start;
}

NumeralStatus numeral_parse_integer(const char *text, size_t length, uint32_t width, bool is_signed,
                                    uint64_t *bits)
{
    Reader reader = {text, text + length};
    bool negative = accept_sign(&reader), overflowed = false;
    uint32_t base = !accept(&reader, '0', '0') ? 10 : accept(&reader, 'x', 'X') ? 16 : 8;
    const char *start = reader.at;
    uint64_t value = 0;
    for (uint32_t digit; accept_digit(&reader, base, &digit); value = value * base + digit)
        overflowed |= value >> 60 && value > (UINT64_MAX - digit) / base;
    if (reader.at != reader.end || (reader.at == start && base != 8))
        return NUMERAL_MALFORMED;

    uint64_t largest =
        negative ? (uint64_t)is_signed << (width - 1) : low_bits(width - (is_signed && base != 16));
    if (overflowed || value > largest)
        return NUMERAL_OUT_OF_RANGE;
    *bits = negative ? 0 - value : is_signed ? (uint64_t)sign_extend(value, width) : value;
    return NUMERAL_OK;
}

const char *numeral_scan_unsigned(const char *text, uint64_t most, uint64_t *value)
{
    const char *next = text;
    for (*value = 0; *next >= '0' && *next <= '9'; next++) {
        uint64_t digit = (uint64_t)(*next - '0');
        if (digit > most || *value > (most - digit) / 10)
            return NULL;
        *value = *value * 10 + digit;
    }
    return next != text ? next : NULL;
}

/* For a number in [10^(power-1), 10^power). */
static void decimal_to_binary(Decimal *number, int32_t power, FloatParts *parts)
{
    /* 3402/1024 is log2(10) to well within a bit here, which leaves 56 to 63 whole bits. */
    int32_t shift = 61 - power * 3402 / 1024;
    scale_by_power_of_two(number, shift);
    Digits digits;
    spell(number, &digits);
    uint64_t whole = 0;
    for (int32_t i = 0; i < digits.point; i++)
        whole = whole * 10 + (i < digits.count ? (uint64_t)(digits.first[i] - '0') : 0);
    parts->significand |= whole | has_nonzero_from(&digits, digits.point);
    parts->exponent = -shift;
}

bool numeral_parse_decimal(const char *text, size_t length, FloatParts *parts)
{
    Reader reader = {text, text + length};
    *parts = (FloatParts){accept_sign(&reader), 0, 0};
    Decimal number;
    number.count = 0;
    int32_t kept = 0;
    int64_t exponent = 0;
    bool after_point = false, has_digits = false;
    for (uint32_t digit; accept_fraction_digit(&reader, 10, &digit, &after_point);) {
        has_digits = true;
        exponent -= after_point;
        if (kept == KEPT_DIGITS) {
            parts->significand |= digit != 0;
            exponent++;
        } else {
            multiply_add(&number, 10, digit);
            kept += number.count != 0;
        }
    }
    if (!has_digits || (accept(&reader, 'e', 'E') && !add_exponent(&reader, &exponent)))
        return false;

    int64_t power = exponent + kept;
    if (kept && (power > LARGEST_POWER || power < -LARGEST_POWER)) {
        parts->significand = 1;
        parts->exponent = power < 0 ? -HUGE_EXPONENT : HUGE_EXPONENT;
    } else if (kept) {
        number.exponent = (int32_t)exponent;
        decimal_to_binary(&number, (int32_t)power, parts);
    }
    return reader.at == reader.end;
}

bool numeral_parse_hex_float(const char *text, size_t length, FloatParts *parts)
{
    Reader reader = {text, text + length};
    *parts = (FloatParts){accept_sign(&reader), 0, 0};
    if (!accept(&reader, '0', '0') || !accept(&reader, 'x', 'X'))
        return false;
    int64_t exponent = 0;
    bool after_point = false, has_digits = false;
    for (uint32_t digit; accept_fraction_digit(&reader, 16, &digit, &after_point);) {
        bool full = parts->significand >> 60;
        parts->significand = full ? parts->significand | !!digit : parts->significand << 4 | digit;
        exponent += (int64_t)(full - after_point) * 4;
        has_digits = true;
    }
    if (!has_digits || !accept(&reader, 'p', 'P') || !add_exponent(&reader, &exponent))
        return false;
    parts->exponent = (int32_t)MAX(MIN(exponent, HUGE_EXPONENT), -HUGE_EXPONENT);
    return reader.at == reader.end;
}

bool numeral_parse_double(const char *text, size_t length, double *value)
{
    FloatParts parts;
    if (!numeral_parse_decimal(text, length, &parts))
        return false;
    *value = double_from_bits(float_join(float_format(64), parts, NULL));
    return true;
}

/* Rounds to nearest, ties to even, and drops trailing zeros. */
static void round_digits(Digits *digits, int32_t count)
{
    assert(count > 0 && digits->count > 0);
    char *first = digits->first;
    if (digits->count > count) {
        bool past_tie = has_nonzero_from(digits, count + 1) || first[count - 1] & 1;
        bool up = first[count] > '5' || (first[count] == '5' && past_tie);
        while (up && count > 0 && first[count - 1] == '9')
            count--;
        if (count == 0) {
            first[count++] = '0';
            digits->point++;
        }
        first[count - 1] = (char)(first[count - 1] + up);
        digits->count = count;
    }
    while (digits->count > 1 && first[digits->count - 1] == '0')
        digits->count--;
}

static void put_positional(Text *text, const Digits *digits, int32_t point)
{
    for (int32_t i = MIN(point - 1, 0); i < MAX(digits->count, point); i++) {
        if (i == point)
            text_put_char(text, '.');
        text_put_char(text, (char)(i >= 0 && i < digits->count ? digits->first[i] : '0'));
    }
}

static void put_exponent(Text *text, char letter, int32_t exponent, bool two_digits)
{
    uint32_t magnitude = (uint32_t)(exponent < 0 ? -exponent : exponent);
    text_put_char(text, letter);
    text_put_char(text, exponent < 0 ? '-' : '+');
    if (two_digits && magnitude < 10)
        text_put_char(text, '0');
    text_put_unsigned(text, magnitude);
}

/* A number with more than `widest` digits before the point gets an exponent. */
static void put_decimal(Text *text, FloatParts parts, uint32_t digit_count, uint32_t widest)
{
    if (parts.negative)
        text_put_char(text, '-');
    if (!parts.significand) {
        text_put_char(text, '0');
        return;
    }
    for (; !(parts.significand & 1); parts.significand >>= 1)
        parts.exponent++;
    Decimal number;
    number.count = 0;
    number.exponent = 0;
    multiply_add(&number, 1, parts.significand);
    scale_by_power_of_two(&number, parts.exponent);

    Digits digits;
    spell(&number, &digits);
    round_digits(&digits, (int32_t)digit_count);
    bool scientific = digits.point < -3 || digits.point > (int32_t)widest;
    put_positional(text, &digits, scientific ? 1 : digits.point);
    if (scientific)
        put_exponent(text, 'e', digits.point - 1, true);
}

void numeral_put_decimal(Text *text, FloatParts parts, uint32_t digit_count)
{
    put_decimal(text, parts, digit_count, digit_count);
}

void numeral_put_shortest(Text *text, FloatFormat format, uint64_t bits)
{
    size_t start = text->size;
    for (uint32_t digit_count = 1; digit_count <= DOUBLE_DIGITS; digit_count++) {
        text->size = start;
        put_decimal(text, float_split(format, bits), digit_count, DOUBLE_DIGITS);
        FloatParts parsed;
        numeral_parse_decimal(text->data + start, text->size - start, &parsed);
        if (float_join(format, parsed, NULL) == bits)
            return;
    }
}

void numeral_put_hex_float(Text *text, FloatParts parts)
{
    uint32_t length = bit_length(parts.significand);
    text_put(text, parts.negative ? "-0x" : "0x");
    text_put_char(text, length ? '1' : '0');
    uint64_t fraction = length > 1 ? parts.significand << (65 - length) : 0;
    if (fraction)
        text_put_char(text, '.');
    for (; fraction; fraction <<= 4)
        text_put_char(text, "0123456789abcdef"[fraction >> 60]);
    put_exponent(text, 'p', length ? parts.exponent + (int32_t)length - 1 : 0, false);
}
