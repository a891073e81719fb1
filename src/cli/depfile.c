/* --depfile: one rule that says which files the outputs were made from. */
#include "cli/frame.h"

/* Escapes as GCC does, which is what Make, Ninja and CMake read. */
static void put_path(Text *text, const char *path)
{
    for (const char *next = path; *next; next++) {
        char c = *next;
#ifdef _WIN32
        c = c == '\\' ? '/' : c;
        bool is_special = c == ' ' || c == '#';
#else
        bool is_special = c == ' ' || c == '#' || c == ':';
        for (const char *before = next; c == ' ' && before > path && before[-1] == '\\'; before--)
            text_put_char(text, '\\');
#endif
        if (is_special || c == '$')
            text_put_char(text, is_special ? '\\' : '$');
        text_put_char(text, c);
    }
}

static bool put_paths(Cli *cli, Text *text, const StringVec *paths)
{
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *path = paths->data[i];
        if (is_standard_stream(path))
            continue;
        if (strpbrk(path, "\t\r\n")) {
            cli_error(cli, path, "a depfile cannot hold a name with a tab or a line break");
            return false;
        }
        if (text->size)
            text_put(text, " \\\n  ");
        put_path(text, path);
    }
    return true;
}

bool depfile_write(Cli *cli, const char *path)
{
    Text text = {.arena = cli->arena};
    if (!io_is_apart(cli, "--depfile", &cli->files_written) ||
        !put_paths(cli, &text, &cli->files_written))
        return false;
    if (!text.size) {
        cli_error(cli, path, "a depfile needs an output that is a file");
        return false;
    }
    text_put_char(&text, ':');
    if (!put_paths(cli, &text, &cli->files_read))
        return false;
    text_put_char(&text, '\n');
    return cli_write(cli, path, text.data, text.size);
}
