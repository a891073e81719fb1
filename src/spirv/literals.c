#include "spirv/literals.h"

#include "spirv/grammar.h"

static LiteralKind float_kind(const uint32_t *args, uint32_t count)
{
    uint32_t width = args[0];
    if (count == 1)
        return width == 16 || width == 32 || width == 64 ? LITERAL_IEEE : LITERAL_NONE;
    if (width == 16 && args[1] == FPEncodingBFloat16KHR)
        return LITERAL_BFLOAT;
    if (width == 8 && args[1] == FPEncodingFloat8E4M3EXT)
        return LITERAL_E4M3;
    return width == 8 && args[1] == FPEncodingFloat8E5M2EXT ? LITERAL_E5M2 : LITERAL_NONE;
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
    switch (type.kind) {
    case LITERAL_BFLOAT: return (FloatFormat){8, 7, FLOAT_HAS_INFINITY};
    case LITERAL_E4M3: return (FloatFormat){4, 3, FLOAT_HAS_ONE_NAN};
    case LITERAL_E5M2: return (FloatFormat){5, 2, FLOAT_HAS_INFINITY};
    default: return float_format(type.width);
    }
}

/* Nine and seventeen digits tell all singles and all doubles apart. */
static void put_float(Text *text, LiteralType type, uint64_t bits)
{
    FloatFormat format = format_of(type);
    FloatClass kind = float_classify(format, bits);
    if (type.width >= 32 && (kind == FLOAT_ZERO || kind == FLOAT_NORMAL))
        numeral_put_decimal(text, float_split(format, bits), type.width == 32 ? 9 : 17);
    else
        numeral_put_hex_float(text, float_split(format, bits));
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

NumeralStatus literal_parse(const char *text, size_t length, LiteralType type, uint64_t *bits)
{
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
