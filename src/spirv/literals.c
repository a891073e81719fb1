#include "spirv/literals.h"

#include "spirv/grammar.h"

enum {
    E8M0_BIAS = 127,
    MXINT8_FRACTION_BITS = 6
};

static const struct {
    uint16_t encoding;
    uint8_t width;
    FloatFormat format; /* where it has a sign, an exponent and a fraction */
    char name[9];
} encodings[] = {
    [LITERAL_BFLOAT] = {FPEncodingBFloat16KHR, 16, {8, 7, FLOAT_HAS_INFINITY}, "bfloat16"},
    [LITERAL_E4M3] = {FPEncodingFloat8E4M3EXT, 8, {4, 3, FLOAT_HAS_ONE_NAN}, "fp8e4m3"},
    [LITERAL_E5M2] = {FPEncodingFloat8E5M2EXT, 8, {5, 2, FLOAT_HAS_INFINITY}, "fp8e5m2"},
    [LITERAL_E2M1] = {FPEncodingFloat4E2M1EXT, 4, {2, 1, FLOAT_ALL_FINITE}, "fp4e2m1"},
    [LITERAL_E2M3] = {FPEncodingFloat6E2M3EXT, 6, {2, 3, FLOAT_ALL_FINITE}, "fp6e2m3"},
    [LITERAL_E3M2] = {FPEncodingFloat6E3M2EXT, 6, {3, 2, FLOAT_ALL_FINITE}, "fp6e3m2"},
    [LITERAL_E8M0] = {FPEncodingFloat8UnsignedE8M0EXT, 8, {0}, "fp8e8m0"},
    [LITERAL_MXINT8] = {FPEncodingMXInt8EXT, 8, {0}, "mxint8"},
};

const char *literal_encoding_name(LiteralKind kind)
{
    return encodings[kind].name;
}

static LiteralKind float_kind(const uint32_t *args, uint32_t count)
{
    uint32_t width = args[0];
    if (count == 1)
        return width == 16 || width == 32 || width == 64 ? LITERAL_IEEE : LITERAL_NONE;
    for (size_t kind = LITERAL_BFLOAT; kind < COUNT_OF(encodings); kind++)
        if (encodings[kind].encoding == args[1] && encodings[kind].width == width)
            return (LiteralKind)kind;
    return LITERAL_NONE;
}

LiteralType literal_type(uint32_t opcode, const uint32_t *args, uint32_t count)
{
    LiteralKind kind = LITERAL_NONE;
    if (opcode == OpTypeFloat && count >= 1)
        kind = float_kind(args, count);
    else if (opcode == OpTypeInt && count >= 2 && args[0] >= 1 && args[0] <= 64)
        kind = args[1] ? LITERAL_SIGNED : LITERAL_UNSIGNED;
    return (LiteralType){(uint8_t)kind, kind == LITERAL_NONE ? 0 : (uint8_t)args[0]};
}

static FloatFormat format_of(LiteralType type)
{
    return type.kind == LITERAL_IEEE ? float_format(type.width) : encodings[type.kind].format;
}

static FloatParts split(LiteralType type, uint64_t bits)
{
    if (type.kind == LITERAL_E8M0)
        return (FloatParts){false, (int32_t)bits - E8M0_BIAS, 1};
    if (type.kind != LITERAL_MXINT8)
        return float_split(format_of(type), bits);
    int64_t value = sign_extend(bits, type.width);
    return (FloatParts){value < 0, -MXINT8_FRACTION_BITS, (uint64_t)(value < 0 ? -value : value)};
}

/* Nine and seventeen digits tell all singles and all doubles apart. */
static void put_float(Text *text, LiteralType type, uint64_t bits)
{
    FloatClass kind = type.width >= 32 ? float_classify(format_of(type), bits) : FLOAT_DENORMAL;
    if (kind == FLOAT_ZERO || kind == FLOAT_NORMAL)
        numeral_put_decimal(text, split(type, bits), type.width == 32 ? 9 : 17);
    else
        numeral_put_hex_float(text, split(type, bits));
}

bool literal_put(Text *text, LiteralType type, const uint32_t *words)
{
    if (type.kind == LITERAL_NONE)
        return false;
    uint64_t bits = words[0] | (type.width > 32 ? (uint64_t)words[1] << 32 : 0);
    bool negative = type.kind == LITERAL_SIGNED && sign_extend(bits, type.width) < 0;
    uint64_t padding = low_bits(32 * literal_words(type)) & ~low_bits(type.width);
    if ((bits & padding) != (negative ? padding : 0))
        return false;

    if (negative)
        text_put_char(text, '-');
    if (type.kind >= LITERAL_IEEE)
        put_float(text, type, bits);
    else
        text_put_unsigned(text, negative ? 0 - (uint64_t)sign_extend(bits, type.width) : bits);
    return true;
}

/* This rounds as Khronos' assembler does, so that a text means one module. It truncates hexadecimal
 * digits, and takes a decimal to the nearest single before truncating it to a narrower format. */
static NumeralStatus parse_float(const char *text, size_t length, LiteralType type, uint64_t *bits)
{
    FloatFormat format = format_of(type), single = float_format(32);
    FloatParts parts;
    FloatRounding rounding;
    if (numeral_parse_hex_float(text, length, &parts)) {
        format.specials = FLOAT_ALL_FINITE; /* which is how infinities and NaNs are written */
        *bits = float_join_truncating(format, parts, &rounding);
    } else if (!numeral_parse_decimal(text, length, &parts)) {
        return NUMERAL_MALFORMED;
    } else if (type.width >= 32) {
        *bits = float_join(format, parts, &rounding);
    } else {
        parts = float_split(single, float_join(single, parts, NULL));
        *bits = float_join_truncating(format, parts, &rounding);
    }
    return rounding == FLOAT_OVERFLOWED ? NUMERAL_OUT_OF_RANGE : NUMERAL_OK;
}

/* Nothing is rounded to these two formats: the number must be one of their 256. */
static NumeralStatus parse_exact(const char *text, size_t length, LiteralType type, uint64_t *bits)
{
    FloatParts parts;
    if (!numeral_parse_hex_float(text, length, &parts) &&
        !numeral_parse_decimal(text, length, &parts))
        return NUMERAL_MALFORMED;
    parts.negative &= parts.significand != 0;
    uint64_t wanted = float_join(float_format(64), parts, NULL);
    for (*bits = 0; *bits <= low_bits(type.width); ++*bits)
        if (float_join(float_format(64), split(type, *bits), NULL) == wanted)
            return NUMERAL_OK;
    return NUMERAL_OUT_OF_RANGE;
}

NumeralStatus literal_parse(const char *text, size_t length, LiteralType type, uint64_t *bits)
{
    if (type.kind == LITERAL_E8M0 || type.kind == LITERAL_MXINT8)
        return parse_exact(text, length, type, bits);
    if (type.kind >= LITERAL_IEEE)
        return parse_float(text, length, type, bits);
    return numeral_parse_integer(text, length, type.width, type.kind == LITERAL_SIGNED, bits);
}

const char *literal_type_name(Arena *arena, LiteralType type)
{
    const char *noun = type.kind >= LITERAL_IEEE     ? "float"
                       : type.kind == LITERAL_SIGNED ? "signed integer"
                                                     : "unsigned integer";
    return arena_printf(arena, "%s %u-bit %s", type.width == 8 ? "an" : "a", type.width, noun);
}
