/* The text of --help. */
#include <ctype.h>

#include "cli/frame.h"

enum {
    LINE_WIDTH = 100,
    HELP_COLUMN = 28
};

/* Appends words, breaking lines at LINE_WIDTH. The text so far ends at column `indent`. */
static void put_wrapped(Text *text, const char *words, int indent)
{
    size_t column = (size_t)indent;
    while (*words) {
        size_t length = strcspn(words, " \n");
        if (column > (size_t)indent && column + 1 + length > LINE_WIDTH) {
            text_printf(text, "\n%*s", indent, "");
            column = (size_t)indent;
        } else if (column > (size_t)indent) {
            text_put_char(text, ' ');
            column++;
        }
        text_append(text, words, length);
        column += length;
        words += length;
        if (*words == '\n' && words[1]) {
            text_printf(text, "\n\n%*s", indent, "");
            column = (size_t)indent;
        }
        words += *words != '\0';
    }
    text_put_char(text, '\n');
}

static void put_lines(Text *text, const char *prefix, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        text_printf(text, "  %s%.*s\n", prefix, (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

static void put_option(Text *text, const Option *option)
{
    size_t start = text->size;
    text_printf(text, "  %s", option->name);
    if (option->type)
        text_printf(text, " %s", option->type->form);
    int width = (int)(text->size - start);
    if (width + 2 > HELP_COLUMN) {
        text_put_char(text, '\n');
        width = 0;
    }
    text_printf(text, "%*s", HELP_COLUMN - width, "");
    size_t first = text->size;
    put_wrapped(text, option->help, HELP_COLUMN);
    text->data[first] = (char)tolower((unsigned char)text->data[first]);
}

void help_command(Text *text, const Command *command)
{
    text_printf(text, "spvkit %s: %s\n\nUsage:\n", command->name, command->summary);
    put_lines(text, arena_printf(text->arena, "spvkit %s ", command->name), command->usage);
    if (command->description) {
        text_put_char(text, '\n');
        put_wrapped(text, command->description, 0);
    }
    text_put(text, "\nOptions:\n");
    OptionVec options = options_shown(text->arena, command);
    for (uint32_t i = 0; i < options.count; i++)
        put_option(text, options.data[i]);
    put_option(text, &(Option){"@FILE", NULL, "read more arguments from FILE", 0});
    put_option(text, &(Option){"-h, --help", NULL, "print this text", 0});
    text_put(text, "\nExamples:\n");
    put_lines(text, "", command->examples);
}

void help_overview(Text *text)
{
    text_put(text, "spvkit: a fast SPIR-V optimizer, linker and toolchain\n\n"
                   "Usage:\n"
                   "  spvkit SUBCOMMAND [ARGUMENT]...\n"
                   "  spvkit SUBCOMMAND --help\n"
                   "  spvkit --version\n\n"
                   "Subcommands:\n");
    for (const Command *const *command = command_table; *command; command++)
        text_printf(text, "  %-12s%s\n", (*command)->name, (*command)->summary);
    text_put(text, "\nExample:\n"
                   "  spvkit opt -O shader.spv -o shader.opt.spv\n");
}
