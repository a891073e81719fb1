#include "format/text/lexer.h"

#include "base/floats.h"
#include "base/map.h"
#include "base/origin.h"

enum {
    LONGEST_QUOTE = 60,
    CHUNK_BYTES = 8
};

static void report_at(const Lexer *lexer, spk_severity severity, const char *place,
                      const char *format, va_list arguments) PRINTF_LIKE(4, 0);

static void report_at(const Lexer *lexer, spk_severity severity, const char *place,
                      const char *format, va_list arguments)
{
    Arena *arena = &lexer->context->arena;
    Text message = {.arena = arena};
    text_vprintf(&message, format, arguments);
    if (severity == SPK_ERROR && strstr(lexer->text, "\33["))
        text_put(&message, " (the text holds colour codes; disassemble with --no-color)");
    spk_diagnostic diagnostic = {.severity = severity, .message = text_string(&message)};
    diagnostic_point_at(&diagnostic, arena, lexer->text, place);
    report_diagnostic(lexer->context, diagnostic);
}

void lexer_warn(const Lexer *lexer, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_at(lexer, SPK_WARNING, place, format, arguments);
    va_end(arguments);
}

void lexer_fail(const Lexer *lexer, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_at(lexer, SPK_ERROR, place, format, arguments);
    va_end(arguments);
    fail_reported(lexer->context, SPK_INVALID_INPUT);
}

const char *lexer_quote(const Lexer *lexer, const char *start, size_t length)
{
    size_t shown = MIN(MIN(length, LONGEST_QUOTE), strcspn(start, "\r\n"));
    while (shown && shown < length && (start[shown] & 0xC0) == 0x80)
        shown--;
    return arena_printf(&lexer->context->arena, "'%.*s%s'", (int)shown, start,
                        shown < length ? "..." : "");
}

/* Just past the closing quote, or NULL if the text ends first. */
static const char *string_end(const char *opening_quote)
{
    const char *at = opening_quote + 1;
    for (at += strcspn(at, "\"\\"); at[0] == '\\' && at[1]; at += strcspn(at, "\"\\"))
        at += 2;
    return *at == '"' ? at + 1 : NULL;
}

/* The first line end outside a string, or a NUL. */
static const char *first_line_end(const char *at)
{
    while (*(at += strcspn(at, "\";\r\n")) == '"') {
        at = string_end(at);
        if (!at)
            return "";
    }
    return at + strcspn(at, "\r\n");
}

/* Whatever changed a file's line ends changed those inside its strings too. In a file that has
 * kept LF, a carriage return in a string is part of the string. */
static void normalize_line_ends(Text *text)
{
    const char *line_end = first_line_end(text->data);
    if (*line_end != '\r')
        return;
    bool has_line_feeds = line_end[strspn(line_end, "\r")] == '\n';
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++) {
        char c = text->data[i];
        if (c != '\r' || text->data[i + 1] != '\n')
            text->data[size++] = (char)(c == '\r' && !has_line_feeds ? '\n' : c);
    }
    text->data[text->size = size] = '\0';
}

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Text copied from a web page has no-break spaces, and joined files have byte order marks. */
static size_t wide_blank_length(const char *at)
{
    if (at[0] == '\xC2' && at[1] == '\xA0')
        return 2;
    return at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF' ? 3 : 0;
}

/* The scanners look at eight bytes at once, with the first in the lowest bits. */
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

static inline uint64_t load_chunk(const char *at)
{
    const unsigned char *b = (const unsigned char *)at;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

/* `chunk` must not be zero. */
static inline size_t first_nonzero_byte(uint64_t chunk)
{
    return (bit_length(chunk & (0 - chunk)) - 1) / 8;
}

const char *lexer_skip_blanks(const char *at)
{
    for (;;) {
        if (*at == ';')
            at += strcspn(at, "\n");
        else if (is_blank(*at))
            at++;
        else if (wide_blank_length(at))
            at += wide_blank_length(at);
        else
            return at;
    }
}

/* The same, and quicker for one space or for a line end and its indentation. */
static inline const char *skip_blanks(const char *at)
{
    if (*at == ' ') {
        at++;
    } else if (*at == '\n') {
        uint64_t others;
        for (at++; !(others = load_chunk(at) ^ EACH_BYTE(' '));)
            at += CHUNK_BYTES;
        at += first_nonzero_byte(others);
    }
    return (signed char)*at > ' ' && *at != ';' ? at : lexer_skip_blanks(at);
}

static inline bool ends_word(const char *at)
{
    return is_blank(*at) || *at == ';' || *at == '\0' || wide_blank_length(at);
}

/* Stops at the first byte that is ';', '=' or not printable ASCII, and hashes those before it. */
static inline const char *scan_plain(const char *at, uint32_t *hash)
{
    uint64_t mixed = 0;
    for (;; at += CHUNK_BYTES) {
        uint64_t chunk = load_chunk(at);
        /* A subtraction sets a byte's top bit by borrowing, which is exact for the first such. */
        uint64_t stops =
            (chunk | (chunk - EACH_BYTE('!')) | ((chunk ^ EACH_BYTE(';')) - EACH_BYTE(1)) |
             ((chunk ^ EACH_BYTE('=')) - EACH_BYTE(1))) &
            EACH_BYTE(0x80);
        chunk &= ((stops & (0 - stops)) >> 7) - 1;
        mixed = ((mixed >> 32 | mixed << 32) ^ chunk) * UINT64_C(0x9E3779B97F4A7C15);
        if (stops) {
            *hash = hash_mix((uint32_t)(mixed >> 32), 0);
            return at + first_nonzero_byte(stops);
        }
    }
}

static const char *scan_string(const Lexer *lexer, const char *start)
{
    const char *end = string_end(start);
    if (!end)
        lexer_fail(lexer, start, "this string has no closing quote");
    if (!ends_word(end))
        lexer_fail(lexer, start,
                   "text follows this string's closing quote; a quote may be "
                   "missing, or one inside it may need a backslash");
    return end;
}

void lexer_advance(Lexer *lexer)
{
    const char *start = lexer->next, *end = start;
    uint32_t hash = 0;
    TokenKind kind;
    if (*start == '"') {
        kind = TOKEN_STRING;
        end = scan_string(lexer, start);
    } else if (*start == '\0') {
        kind = TOKEN_END;
        if (start != lexer->end)
            lexer_fail(lexer, start, "the text holds a NUL byte");
    } else {
        kind = *start == '%'               ? TOKEN_ID
               : starts_like_opcode(start) ? TOKEN_OPCODE
               : *start == '!'             ? TOKEN_RAW
                                           : TOKEN_WORD;
        /* A token that goes on past the plain bytes is a mistake, so its hash does not matter. */
        end = scan_plain(start, &hash);
        while (*end != ' ' && *end != '\n' && !ends_word(end) && (kind != TOKEN_ID || *end != '='))
            end++;
    }

    const char *next = skip_blanks(end);
    if (kind == TOKEN_ID && *next == '=') {
        kind = TOKEN_RESULT;
        next = skip_blanks(next + 1);
    }
    lexer->previous_end = lexer->token.start + lexer->token.length;
    lexer->token = (Token){kind, hash, start, (size_t)(end - start)};
    lexer->next = next;
}

void lexer_resume(Lexer *lexer, const char *place)
{
    lexer->token = (Token){.start = place};
    lexer->next = skip_blanks(place);
    lexer_advance(lexer);
}

void lexer_start(Lexer *lexer, Context *context, Text *text)
{
    /* A caller may well count a string's terminator in its size. */
    while (text->size && !text->data[text->size - 1])
        text->size--;
    normalize_line_ends(text);
    memset(text_reserve(text, CHUNK_BYTES), 0, CHUNK_BYTES);
    *lexer = (Lexer){.context = context, .text = text->data, .end = text->data + text->size};
    lexer_resume(lexer, text->data);
}

bool lexer_at_line_start(const Lexer *lexer)
{
    const char *gap = lexer->previous_end;
    return gap == lexer->text || memchr(gap, '\n', (size_t)(lexer->token.start - gap));
}
