/* Text as editors and shells save it, brought to UTF-8. */
#ifndef SPVKIT_BASE_ENCODING_H
#define SPVKIT_BASE_ENCODING_H

#include "base/text.h"

enum {
    UNICODE_REPLACEMENT = 0xFFFD
};

/* A copy of a text file's contents as UTF-8, with a NUL after it. It takes UTF-8 and UTF-16 of
 * either byte order, with or without a byte order mark. Any other bytes are copied as they are. */
Text encoding_to_utf8(Arena *arena, const void *data, size_t size);

/* `count` is in 16-bit units. Lone surrogates become UNICODE_REPLACEMENT. A NUL follows. */
Text utf16_to_utf8(Arena *arena, const void *data, size_t count, bool big_endian);

/* Returns the length of the character that starts `text`, or 0 if it is not well-formed UTF-8. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);
void utf8_put(Text *text, uint32_t character);

#endif
