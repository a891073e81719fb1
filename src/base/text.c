#include "base/text.h"

#include <stdio.h>

#include "base/context.h"

void text_grow(Text *text, size_t extra)
{
    if (extra > SIZE_MAX / 4 || text->capacity > SIZE_MAX / 4)
        fail_out_of_memory(text->arena->context);
    size_t capacity = MAX(text->capacity * 2, text->size + extra + 64);
    char *data = arena_alloc(text->arena, capacity);
    if (text->size)
        memcpy(data, text->data, text->size);
    text->data = data;
    text->capacity = capacity;
}

void text_put_printable(Text *text, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        text_put_char(text, (char)((uint8_t)bytes[i] < ' ' || bytes[i] == 0x7F ? '?' : bytes[i]));
}

void text_put_unsigned(Text *text, uint64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    text_append(text, digits + start, sizeof digits - start);
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length <= 0)
        return;
    vsnprintf(text_reserve(text, (size_t)length), (size_t)length + 1, format, arguments);
    text->size += (size_t)length;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(Text *text)
{
    *text_reserve(text, 0) = '\0';
    return text->data;
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}
