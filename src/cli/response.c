/* Response files: "@FILE" on a command line stands for the words in FILE. */
#include "cli/frame.h"
#include "os/flag_file.h"

enum {
    MOST_RESPONSE_FILES = 1000
};

static bool read_words(Cli *cli, const char *path, StringVec *words)
{
    spk_input input;
    if (!cli_read(cli, path, &input))
        return false;
    FileError error = response_file_split(cli->arena, input.data, input.size, words);
    if (error)
        cli_error(cli, path, "%s", error);
    return !error;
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
