/* Response files: "@FILE" on a command line stands for the words in FILE.
 *
 * White space parts the words, single or double quotes keep it in one, and a word that starts with
 * # begins a comment. A backslash is an ordinary character, as Windows' paths need, except before
 * a quote mark outside quotes, which is how Ninja writes an apostrophe. */
#include "cli/frame.h"
#include "support/encoding.h"

enum {
    MOST_RESPONSE_FILES = 1000
};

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

static bool read_words(Cli *cli, const char *path, StringVec *words)
{
    spk_input input;
    if (!cli_read(cli, path, &input))
        return false;
    Text text = encoding_to_utf8(cli->arena, input.data, input.size);
    if (strlen(text.data) != text.size) {
        cli_error(cli, path, "a response file must be text");
        return false;
    }
    for (const char *next = text.data; *(next += strspn(next, WHITE_SPACE));) {
        if (*next == '#') {
            next += strcspn(next, "\r\n");
            continue;
        }
        Text word = {.arena = cli->arena};
        next = scan_word(next, &word);
        if (!next) {
            cli_error(cli, path, "a quote is not closed");
            return false;
        }
        vec_push(cli->arena, words, text_string(&word));
    }
    return true;
}

bool response_expand(Cli *cli, const char *word, StringVec *words)
{
    StringVec pending = {0}; /* the next word is last */
    for (uint32_t file_count = 0;; word = vec_pop(&pending)) {
        if (word[0] == '@' && word[1]) {
            if (++file_count > MOST_RESPONSE_FILES) {
                cli_error(cli, word + 1, "response files name each other without end");
                return false;
            }
            StringVec inner = {0};
            if (!read_words(cli, word + 1, &inner))
                return false;
            while (inner.count)
                vec_push(cli->arena, &pending, vec_pop(&inner));
        } else {
            vec_push(cli->arena, words, word);
        }
        if (!pending.count)
            return true;
    }
}
