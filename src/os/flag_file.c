#include "os/flag_file.h"

#include "base/encoding.h"

static const char WHITE_SPACE[] = " \t\r\n\f\v";

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Returns where the word ends, or NULL if a quote is left open. */
static const char *scan_word(const char *next, Text *word)
{
    while (*next && !strchr(WHITE_SPACE, *next)) {
        if (is_quote(*next)) {
            const char *end = strchr(next + 1, *next);
            if (!end)
                return NULL;
            text_append(word, next + 1, (size_t)(end - next - 1));
            next = end + 1;
        } else {
            next += *next == '\\' && is_quote(next[1]);
            text_put_char(word, *next++);
        }
    }
    return next;
}

static FileError split(Text text, StringVec *words)
{
    for (const char *next = text.data; *(next += strspn(next, WHITE_SPACE));) {
        if (*next == '#') {
            next += strcspn(next, "\r\n");
            continue;
        }
        Text word = {.arena = text.arena};
        next = scan_word(next, &word);
        if (!next)
            return "a quote is not closed";
        vec_push(text.arena, words, text_string(&word));
    }
    return NULL;
}

FileError response_file_split(Arena *arena, const void *data, size_t size, StringVec *words)
{
    Text text = encoding_to_utf8(arena, data, size);
    return strlen(text.data) == text.size ? split(text, words) : "a response file must be text";
}

static bool is_of_another_version(const Text *text, const char *header, const char *ours)
{
    const char *start = text->data + strspn(text->data, WHITE_SPACE);
    if (!starts_with(start, header))
        return false;
    const char *version = start + strlen(header);
    version += strspn(version, " \t");
    size_t digits = strspn(version, "0123456789");
    return digits && !equals_span(ours, version, digits);
}

static bool lacks_value(const char *flag)
{
    return starts_with(flag, "--") && !strchr(flag, '=');
}

FileError recipe_file_split(Arena *arena, const void *data, size_t size, StringVec *flags)
{
    Text text = encoding_to_utf8(arena, data, size);
    if (strlen(text.data) != text.size)
        return "a recipe must be text";
    if (is_of_another_version(&text, RECIPE_HEADER, RECIPE_VERSION))
        return "the recipe is of a newer format than version " RECIPE_VERSION
               ", which this release reads: update spvkit";
    StringVec words = {0};
    FileError error = split(text, &words);
    for (uint32_t i = 0; i < words.count; i++) {
        const char *flag = words.data[i];
        if (lacks_value(flag) && i + 1 < words.count && *words.data[i + 1] != '-')
            flag = arena_printf(arena, "%s=%s", flag, words.data[++i]);
        vec_push(arena, flags, flag);
    }
    return error;
}

FileError manifest_file_split(Arena *arena, const void *data, size_t size, WordLineVec *lines)
{
    Text text = encoding_to_utf8(arena, data, size);
    if (strlen(text.data) != text.size)
        return "a manifest must be text";
    if (is_of_another_version(&text, MANIFEST_HEADER, MANIFEST_VERSION))
        return "the manifest is of a newer format than version " MANIFEST_VERSION
               ", which this release reads: update spvkit";
    const char *next = text.data;
    for (uint32_t number = 1; *next; number++) {
        size_t length = strcspn(next, "\r\n");
        WordLine line = {.number = number};
        line.error =
            split((Text){.data = arena_string(arena, next, length), .arena = arena}, &line.words);
        if (line.error || line.words.count)
            vec_push(arena, lines, line);
        next += length;
        next += starts_with(next, "\r\n") ? 2 : *next != '\0';
    }
    return NULL;
}

void flag_file_put(Text *text, const char *word)
{
    if (!strpbrk(word, WHITE_SPACE) && !strpbrk(word, "\"'")) {
        text_put(text, word);
        return;
    }
    text_put_char(text, '"');
    for (; *word; word++) {
        if (*word == '"')
            text_put(text, "\"\\\"\"");
        else
            text_put_char(text, *word);
    }
    text_put_char(text, '"');
}
