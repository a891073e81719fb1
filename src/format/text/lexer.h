/* Splits assembly text into tokens, and reports faults at a place in it. */
#ifndef SPVKIT_FORMAT_TEXT_LEXER_H
#define SPVKIT_FORMAT_TEXT_LEXER_H

#include "base/context.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_RESULT, /* %name = */
    TOKEN_OPCODE,
    TOKEN_ID,
    TOKEN_STRING, /* with its quotes and escapes */
    TOKEN_RAW,    /* !word */
    TOKEN_WORD    /* a number, an enumerant or a mask */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    uint32_t hash; /* of an id's or a word's text */
    const char *start;
    size_t length;
} Token;

typedef struct Lexer {
    Context *context;
    const char *text, *end;
    const char *next;         /* where the token after the current one starts */
    const char *previous_end; /* of the token before the current one */
    Token token;
} Lexer;

/* Brings line ends to LF, pads the text and reads the first token. A NUL must follow the text. */
void lexer_start(Lexer *lexer, Context *context, Text *text);
void lexer_advance(Lexer *lexer);

/* Goes on from a place inside or just after the current token. */
void lexer_resume(Lexer *lexer, const char *place);

/* Whether the current token is the first on its line. */
bool lexer_at_line_start(const Lexer *lexer);

/* Where the first token of a NUL-terminated text starts. */
const char *lexer_skip_blanks(const char *at);

void lexer_warn(const Lexer *lexer, const char *place, const char *format, ...) PRINTF_LIKE(3, 4);
NORETURN void lexer_fail(const Lexer *lexer, const char *place, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A piece of the text in quotes for a message, shortened if it is long. */
const char *lexer_quote(const Lexer *lexer, const char *start, size_t length);

static inline bool is_name_character(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26 || (unsigned char)(c - '0') < 10 || c == '_';
}

static inline bool starts_like_opcode(const char *at)
{
    return at[0] == 'O' && at[1] == 'p' && at[2] >= 'A' && at[2] <= 'Z';
}

#endif
