#include "jobs/dxil/mangling.h"

#include "base/text.h"

enum {
    MAX_REFERENCES = 10, /* a digit names each */
    MAX_NESTING = 32
};

/* Names and long parameter types that come again are given by their positions. */
typedef struct Seen {
    struct {
        const char *text;
        size_t length;
        SourceType type;
    } items[MAX_REFERENCES];
    uint32_t count;
} Seen;

typedef struct Parser {
    const char *next;
    uint32_t depth;
    bool has_failed;
} Parser;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *after_prefix(const char *name)
{
    return name && starts_with(name, "\1?") ? name + 2 : NULL;
}

const char *mangling_plain_name(Arena *arena, const char *mangled)
{
    const char *name = after_prefix(mangled);
    if (!name)
        return mangled ? mangled : "";
    if (starts_with(name, "?$"))
        name += 2; /* a template, whose arguments are left out */
    size_t length = strcspn(name, "@");
    const char *plain = arena_string(arena, name, length);
    for (uint32_t depth = 0; depth < MAX_NESTING && name[-1] != '$' && name[length]; depth++) {
        name += length + 1;
        length = strcspn(name, "@");
        if (!length || *name == '?' || is_digit(*name))
            break;
        plain = arena_printf(arena, "%.*s::%s", (int)length, name, plain);
    }
    return plain;
}

static bool consume(Parser *parser, const char *text)
{
    if (!starts_with(parser->next, text))
        return false;
    parser->next += strlen(text);
    return true;
}

static char take(Parser *parser)
{
    if (*parser->next)
        return *parser->next++;
    parser->has_failed = true;
    return '@';
}

static void skip_identifier(Parser *parser)
{
    while (take(parser) != '@')
        continue;
}

/* A digit for 1 to 10, or else hexadecimal in the letters from A. */
static uint32_t read_number(Parser *parser)
{
    consume(parser, "?");
    if (is_digit(*parser->next))
        return (uint32_t)(take(parser) - '0') + 1;
    uint32_t number = 0;
    for (char c; (c = take(parser)) != '@';)
        number = number * 16 + (uint32_t)(c - 'A');
    return number;
}

static void remember(Seen *seen, const char *text, const char *end, SourceType type)
{
    size_t length = (size_t)(end - text);
    for (uint32_t i = 0; i < seen->count; i++)
        if (seen->items[i].length == length && memcmp(seen->items[i].text, text, length) == 0)
            return;
    if (seen->count < MAX_REFERENCES) {
        seen->items[seen->count].text = text;
        seen->items[seen->count].length = length;
        seen->items[seen->count++].type = type;
    }
}

static SourceType recall(Parser *parser, const Seen *seen)
{
    uint32_t index = (uint32_t)(take(parser) - '0');
    parser->has_failed |= index >= seen->count;
    return index < seen->count ? seen->items[index].type : (SourceType){0};
}

static SourceType read_type(Parser *parser, Seen *names);

/* A vector or matrix is a template whose first argument is its numbers' type. */
static SourceType read_template(Parser *parser)
{
    Seen names = {0};
    SourceType first = {0};
    const char *start = parser->next;
    skip_identifier(parser);
    remember(&names, start, parser->next, first);
    for (uint32_t i = 0; !parser->has_failed && !consume(parser, "@"); i++) {
        if (consume(parser, "$0"))
            read_number(parser);
        else if (i == 0)
            first = read_type(parser, &names);
        else
            read_type(parser, &names);
    }
    return first;
}

static SourceType read_qualified_name(Parser *parser, Seen *names)
{
    SourceType first = {0};
    for (uint32_t i = 0; !parser->has_failed && !consume(parser, "@"); i++) {
        const char *start = parser->next;
        SourceType type = {0};
        if (is_digit(*start))
            type = recall(parser, names);
        else if (consume(parser, "?$"))
            type = read_template(parser);
        else
            skip_identifier(parser);
        if (!is_digit(*start))
            remember(names, start, parser->next, type);
        if (i == 0)
            first = type;
    }
    return first;
}

static SourceType read_unqualified_type(Parser *parser, Seen *names)
{
    const char *start = parser->next;
    char code = take(parser);
    switch (code) {
    case 'X': return (SourceType){.is_void = true};
    case 'U':
    case 'V': return read_qualified_name(parser, names);
    case 'W': /* an enumeration */
        take(parser);
        read_qualified_name(parser, names);
        return (SourceType){.is_signed = true};
    case 'A': /* a reference, perhaps restricted, and its qualifier */
        consume(parser, "I");
        take(parser);
        return read_type(parser, names);
    case 'Y':
        for (uint32_t rank = read_number(parser); rank && !parser->has_failed; rank--)
            read_number(parser);
        return read_type(parser, names);
    case '_':
        code = take(parser);
        return (SourceType){.is_signed = code == 'J', .is_bool = code == 'N'};
    case '$':
        skip_identifier(parser);
        return (SourceType){.is_signed =
                                starts_with(start, "$min16i@") || starts_with(start, "$min12i@")};
    default:
        parser->has_failed |= code < 'F' || code > 'N';
        return (SourceType){.is_signed = code == 'F' || code == 'H' || code == 'J'};
    }
}

static SourceType read_type(Parser *parser, Seen *names)
{
    if (consume(parser, "?") || consume(parser, "$$C"))
        take(parser); /* const, volatile or neither */
    parser->has_failed |= ++parser->depth > MAX_NESTING;
    SourceType type = parser->has_failed ? (SourceType){0} : read_unqualified_type(parser, names);
    parser->depth--;
    return type;
}

SourceTypeVec mangling_signature(Arena *arena, const char *name)
{
    SourceTypeVec types = {0};
    Parser parser = {.next = after_prefix(name)};
    if (!parser.next)
        return types;
    Seen names = {0}, parameters = {0};
    read_qualified_name(&parser, &names);
    if (!consume(&parser, "YA"))
        return types;
    SourceType type = read_type(&parser, &names);
    vec_push(arena, &types, type);
    while (!parser.has_failed && !consume(&parser, "@") && !consume(&parser, "X")) {
        const char *start = parser.next;
        type = is_digit(*start) ? recall(&parser, &parameters) : read_type(&parser, &names);
        if (parser.next - start > 1)
            remember(&parameters, start, parser.next, type);
        vec_push(arena, &types, type);
    }
    return parser.has_failed ? (SourceTypeVec){0} : types;
}
