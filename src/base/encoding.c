#include "base/encoding.h"

static bool is_surrogate(uint32_t unit)
{
    return unit >= 0xD800 && unit <= 0xDFFF;
}

size_t utf8_decode(const char *text, size_t size, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (!size)
        return 0;
    uint32_t value = (uint8_t)text[0];
    *character = value;
    if (value < 0x80)
        return 1;
    size_t length = value >= 0xF0 ? 4 : value >= 0xE0 ? 3 : 2;
    if (value < 0xC0 || value >= 0xF8 || length > size)
        return 0;
    value &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (text[i] & 0x3F);
    }
    if (value < smallest[length] || value > 0x10FFFF || is_surrogate(value))
        return 0;
    *character = value;
    return length;
}

void utf8_put(Text *text, uint32_t character)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    uint32_t extra = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    text_put_char(text, (char)(leads[extra] | character >> 6 * extra));
    while (extra--)
        text_put_char(text, (char)(0x80 | (character >> 6 * extra & 0x3F)));
}

static uint32_t unit_at(const uint8_t *bytes, size_t index, bool big_endian)
{
    return (uint32_t)bytes[2 * index + !big_endian] << 8 | bytes[2 * index + big_endian];
}

Text utf16_to_utf8(Arena *arena, const void *data, size_t count, bool big_endian)
{
    Text text = {.arena = arena};
    text_reserve(&text, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = unit_at(data, i, big_endian);
        uint32_t next = i + 1 < count ? unit_at(data, i + 1, big_endian) : 0;
        if (unit >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
            i++;
        }
        utf8_put(&text, is_surrogate(unit) ? UNICODE_REPLACEMENT : unit);
    }
    text_string(&text);
    return text;
}

/* Without a mark, UTF-16 shows in its ASCII characters: each has a zero byte, which UTF-8 text
 * lacks. Control characters mean that the data is no text at all. */
static bool looks_like_utf16(const uint8_t *bytes, size_t size, bool big_endian)
{
    size_t count = MIN(size / 2, 256), ascii_count = 0;
    if (!count || !memchr(bytes, 0, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = unit_at(bytes, i, big_endian);
        if (unit < ' ' && (unit < '\t' || unit > '\r'))
            return false;
        ascii_count += unit < 0x80;
    }
    return size % 2 == 0 && ascii_count > count / 4;
}

Text encoding_to_utf8(Arena *arena, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    for (int big_endian = 0; big_endian < 2; big_endian++)
        if (size >= 2 && unit_at(bytes, 0, big_endian) == 0xFEFF)
            return utf16_to_utf8(arena, bytes + 2, size / 2 - 1, big_endian);
    for (int big_endian = 0; big_endian < 2; big_endian++)
        if (looks_like_utf16(bytes, size, big_endian))
            return utf16_to_utf8(arena, bytes, size / 2, big_endian);

    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    Text text = {.arena = arena};
    if (size)
        text_append(&text, (const char *)bytes + mark, size - mark);
    text_string(&text);
    return text;
}
