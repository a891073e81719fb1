#include "text/lexer.h"

#include "support/map.h"
#include "support/origin.h"

enum {
    LONGEST_QUOTE = 60
};

static void report_at(const Lexer *lexer, spk_severity severity, const char *place,
                      const char *format, va_list arguments) PRINTF_LIKE(4, 0);

static void report_at(const Lexer *lexer, spk_severity severity, const char *place,
                      const char *format, va_list arguments)
{
    Arena *arena = &lexer->context->arena;
    Text message = {.arena = arena};
    text_vprintf(&message, format, arguments);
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

static inline const char *skip_blanks(const char *at)
{
    for (;;) {
        while (is_blank(*at))
            at++;
        if (*at == ';')
            at += strcspn(at, "\n");
        else if (*at & 0x80 && wide_blank_length(at))
            at += wide_blank_length(at);
        else
            return at;
    }
}

const char *lexer_skip_blanks(const char *text)
{
    return skip_blanks(text);
}

static inline bool ends_word(const char *at)
{
    unsigned char c = (unsigned char)*at;
    if (c > ';')
        return c >= 0x80 && wide_blank_length(at);
    return is_blank(*at) || c == ';' || c == '\0';
}

static inline uint32_t hash_character(uint32_t hash, char c)
{
    return hash * 31 + (unsigned char)c;
}

static const char *scan_id(const Lexer *lexer, const char *start, uint32_t *hash)
{
    const char *at = start + 1;
    for (; is_name_character(*at); at++)
        *hash = hash_character(*hash, *at);
    if (at == start + 1 || (!ends_word(at) && *at != '='))
        lexer_fail(lexer, at, "an id is '%%' followed by letters, digits and underscores");
    return at;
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
    if (*start == '%') {
        kind = TOKEN_ID;
        end = scan_id(lexer, start, &hash);
    } else if (*start == '"') {
        kind = TOKEN_STRING;
        end = scan_string(lexer, start);
    } else if (*start == '\0') {
        kind = TOKEN_END;
        if (start != lexer->end)
            lexer_fail(lexer, start, "the text holds a NUL byte");
    } else {
        kind = starts_like_opcode(start) ? TOKEN_OPCODE : *start == '!' ? TOKEN_RAW : TOKEN_WORD;
        for (; !ends_word(end); end++)
            hash = hash_character(hash, *end);
    }

    const char *next = skip_blanks(end);
    if (kind == TOKEN_ID && *next == '=') {
        kind = TOKEN_RESULT;
        next = skip_blanks(next + 1);
    }
    lexer->previous_end = lexer->token.start + lexer->token.length;
    lexer->token = (Token){kind, hash_mix(hash, 0), start, (size_t)(end - start)};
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
    normalize_line_ends(text);
    *lexer = (Lexer){.context = context, .text = text->data, .end = text->data + text->size};
    lexer_resume(lexer, text->data);
}

bool lexer_at_line_start(const Lexer *lexer)
{
    const char *gap = lexer->previous_end;
    return gap == lexer->text || memchr(gap, '\n', (size_t)(lexer->token.start - gap));
}
