/* Building strings in an arena. */
#ifndef SPVKIT_BASE_TEXT_H
#define SPVKIT_BASE_TEXT_H

#include <stdarg.h>

#include "base/arena.h"

/* Starts as `(Text){.arena = arena}`. */
typedef struct Text {
    char *data;
    size_t size, capacity;
    Arena *arena;
} Text;

void text_grow(Text *text, size_t extra);

/* Returns where the next `extra` bytes go; the caller adds what it wrote to `size`. */
static inline char *text_reserve(Text *text, size_t extra)
{
    if (extra >= text->capacity - text->size)
        text_grow(text, extra);
    return text->data + text->size;
}

static inline void text_append(Text *text, const char *bytes, size_t size)
{
    memcpy(text_reserve(text, size), bytes, size);
    text->size += size;
}

static inline void text_put(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

static inline void text_put_char(Text *text, char c)
{
    *text_reserve(text, 1) = c;
    text->size++;
}

/* Each control character becomes a question mark. */
void text_put_printable(Text *text, const char *bytes, size_t size);

void text_put_unsigned(Text *text, uint64_t value);

/* Not for floating-point numbers, whose printf form depends on the locale. */
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The contents with a NUL after them, valid until the text next grows. */
const char *text_string(Text *text);

const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
