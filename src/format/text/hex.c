#include "format/text/hex.h"

#include "format/binary/binary.h"

static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";

static const char *skip_separators(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n,{};");
        const char *end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (starts_with(at, "//"))
            at += strcspn(at, "\r\n");
        else
            return at;
    }
}

static uint32_t hex_value(const char *digits, size_t count)
{
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 4 | (uint32_t)(digits[i] <= '9' ? digits[i] - '0' : (digits[i] & 7) + 9);
    return value;
}

static size_t prefix_length(const char *at)
{
    size_t zero = at[0] == '0';
    return at[zero] == 'x' || at[zero] == 'X' ? zero + 1 : 0;
}

/* A number with a prefix is one unit. Without one, units may run together. Returns the end of the
 * number, or NULL. */
static const char *decode_number(const char *at, size_t unit_digits, Text *bytes)
{
    size_t prefix = prefix_length(at), count = strspn(at + prefix, HEX_DIGITS);
    if (!count || (count > unit_digits && (prefix || count % unit_digits)))
        return NULL;
    const char *end = at + prefix + count;
    for (at += prefix; at < end; at += MIN(count, unit_digits)) {
        uint32_t value = hex_value(at, MIN(count, unit_digits));
        if (unit_digits == 2)
            text_put_char(bytes, (char)value);
        else
            text_append(bytes, (const char *)&value, sizeof value);
    }
    return end + (prefix && (*end == 'u' || *end == 'U'));
}

static size_t line_of(const Text *text, const char *place)
{
    size_t line = 1;
    for (const char *at = text->data; at < place; at++)
        line += *at == '\n';
    return line;
}

bool hex_decode(Context *context, const Text *text, Text *bytes)
{
    const char *at = skip_separators(text->data), *end = text->data + text->size;
    size_t prefix = prefix_length(at);
    bool in_words = prefix ? strspn(at + prefix, HEX_DIGITS) > 2
                           : starts_with(at, "07230203") || starts_with(at, "7230203");
    while (at != end) {
        const char *next = decode_number(at, in_words ? 8 : 2, bytes);
        bool is_module = binary_has_magic(bytes->data, bytes->size);
        if (!is_module && (!next || bytes->size >= sizeof(uint32_t)))
            break;
        if (!next)
            fail(context, SPK_INVALID_INPUT, "line %zu: expected a hexadecimal %s",
                 line_of(text, at), in_words ? "word" : "byte");
        at = skip_separators(next);
    }
    return binary_has_magic(bytes->data, bytes->size);
}
