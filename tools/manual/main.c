/* spvkit_manual DIR: writes the manual page and the shell completions, during the build. */
#include <stdio.h>

#include "manual.h"

static const struct {
    const char *name;
    void (*write)(Text *text);
} files[] = {
    {"spvkit.1", write_man_page},
    {"spvkit", write_bash_completion},
    {"_spvkit", write_zsh_completion},
};

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: spvkit_manual DIR\n", stderr);
        return STATUS_WRONG_CALL;
    }
    Arena *arena = memory_create();
    FileError error = folder_make(arena, argv[1]);
    for (size_t i = 0; i < COUNT_OF(files) && !error; i++) {
        Text text = {.arena = arena};
        files[i].write(&text);
        error = file_write(arena, path_join(arena, argv[1], files[i].name), text.data, text.size);
    }
    if (error)
        fprintf(stderr, "%s: error: cannot write: %s\n", argv[1], error);
    memory_destroy(arena);
    return error ? STATUS_FAILED : STATUS_DONE;
}
