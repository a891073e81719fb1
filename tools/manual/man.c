#include "manual.h"

/* Writes each line of `lines` as roff text after `prefix`. */
static void put_lines(Text *text, const char *prefix, const char *lines)
{
    for (bool starts_line = true; *lines; starts_line = *lines++ == '\n') {
        if (starts_line)
            text_printf(text, "%s\\&", prefix);
        switch (*lines) {
        case '-': text_put(text, "\\-"); break;
        case '\\': text_put(text, "\\e"); break;
        case '\'': text_put(text, "\\(aq"); break;
        default: text_put_char(text, *lines);
        }
    }
    if (text->data[text->size - 1] != '\n')
        text_put_char(text, '\n');
}

static void put_option(Text *text, const Option *option)
{
    const ValueType *type = option->type;
    const char *joint = !type ? "" : type->is_optional ? "\\fR[=\\fI" : "\\fR \\fI";
    put_lines(text, ".TP\n\\fB", option->name);
    text->size--;
    put_lines(text, joint, type ? type->form : "");
    text->size--;
    text_put(text, type && type->is_optional ? "\\fR]\n" : "\\fR\n");
    put_lines(text, "", option->help);
}

static void put_command(Text *text, const Command *command)
{
    text_printf(text, ".SH SPVKIT %s\n", command->name);
    put_lines(text, "", command->summary);
    text_put(text, ".PP\n");
    put_lines(text, arena_printf(text->arena, ".br\n.B spvkit %s\n", command->name),
              command->usage);
    put_lines(text, ".PP\n", command->description ? command->description : "");
    OptionVec options = options_shown(text->arena, command);
    for (uint32_t i = 0; i < options.count; i++)
        put_option(text, options.data[i]);
    text_put(text, ".PP\nFor example:\n.PP\n.EX\n");
    put_lines(text, "", command->examples);
    text_put(text, ".EE\n");
}

void write_man_page(Text *text)
{
    text_printf(text, ".TH SPVKIT 1 \"\" \"spvkit %s\"\n.ad l\n.nh\n", spk_version());
    text_put(text, ".SH NAME\nspvkit \\- a fast SPIR\\-V optimizer, linker and toolchain\n"
                   ".SH SYNOPSIS\n.B spvkit\n.I SUBCOMMAND\n.RI [ ARGUMENT ]...\n"
                   ".SH DESCRIPTION\n");
    put_lines(text, ".PP\n",
              "A file called - is standard input or output, and an argument @FILE stands for the "
              "words in FILE. Diagnostics go to standard error. An output file is replaced only "
              "when its new contents are whole. The same input gives the same bytes on every "
              "platform and at any -j.\n"
              "The subcommands are:");
    for (const Command *const *command = command_table; *command; command++)
        put_option(text, &(Option){.name = (*command)->name, .help = (*command)->summary});
    for (const Command *const *command = command_table; *command; command++)
        put_command(text, *command);
    text_put(text, ".SH RECIPES AND PASSES\nEach subcommand that loads plugins takes these.\n");
    for (const Flag *flag = builtin_flags; flag->option.name; flag++)
        if (flag->option.help)
            put_option(text, &flag->option);
    text_put(text, ".SH EXIT STATUS\n"
                   ".TP\n.B 0\nDone.\n"
                   ".TP\n.B 1\nA bad input, a failed check or a difference found.\n"
                   ".TP\n.B 2\nA wrong call.\n"
                   ".TP\n.B 3\nA verification was undecided.\n"
                   ".SH SEE ALSO\nThe pages in\n.I share/doc/spvkit/docs\n"
                   "under the installation prefix.\n");
}
