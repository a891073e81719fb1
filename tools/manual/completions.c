#include "manual.h"
#include "spirv/target.h"

/* Passes are asked of the program at the time, as "$1". */
static const char LIST_PASSES[] =
    "_spvkit_passes() {\n"
    "    \"$1\" passes 2>/dev/null | sed -n 's/^ *\\(--\\{0,1\\}[A-Za-z][A-Za-z0-9-]*\\).*/\\1/p'\n"
    "}\n\n";

static void put_targets(Text *text)
{
    for (const Target *target = target_table; target->name; target++)
        text_printf(text, "%s%s", target == target_table ? "" : " ", target->name);
}

void write_bash_completion(Text *text)
{
    text_put(text, LIST_PASSES);
    text_put(text, "_spvkit() {\n"
                   "    local word=$2 before=$3 choices=\n"
                   "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                   "    if ((COMP_CWORD == 1)); then\n"
                   "        choices='--help --version");
    for (const Command *const *command = command_table; *command; command++)
        text_printf(text, " %s", (*command)->name);
    text_put(text, "'\n    elif [[ $before == --target-env ]]; then\n        choices='");
    put_targets(text);
    text_put(text, "'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in\n");
    for (const Command *const *command = command_table; *command; command++) {
        text_printf(text, "        %s) choices=\"--help", (*command)->name);
        OptionVec options = options_of(text->arena, *command);
        for (uint32_t i = 0; i < options.count; i++)
            text_printf(text, " %s", options.data[i]->name);
        if ((*command)->shared_options & OPTIONS_RECIPE)
            text_put(text, " $(_spvkit_passes \"$1\")");
        text_put(text, "\" ;;\n");
    }
    text_put(text, "        esac\n"
                   "    fi\n"
                   "    COMPREPLY=($(compgen -W \"$choices\" -- \"$word\"))\n"
                   "}\n\n"
                   "complete -o default -F _spvkit spvkit\n");
}

/* For the inside of a single-quoted specification. */
static void put_zsh_escaped(Text *text, const char *string)
{
    for (; *string; string++) {
        if (*string == '\'')
            text_put(text, "'\\'");
        else if (strchr("[]:\\", *string))
            text_put_char(text, '\\');
        text_put_char(text, *string);
    }
}

static void put_zsh_option(Text *text, const Option *option)
{
    const char *joint = !option->value ? "" : option->name[1] == '-' ? "=" : "+";
    text_printf(text, "        '*%s%s[", option->name, joint);
    put_zsh_escaped(text, option->help);
    text_put_char(text, ']');
    if (option->value) {
        text_put_char(text, ':');
        put_zsh_escaped(text, option->value);
        if (strcmp(option->value, "ENV") == 0) {
            text_put(text, ":(");
            put_targets(text);
            text_put_char(text, ')');
        } else {
            text_put(text, strcmp(option->value, "DIR") == 0 ? ":_files -/" : ":_files");
        }
    }
    text_put(text, "' \\\n");
}

void write_zsh_completion(Text *text)
{
    text_put(text, "#compdef spvkit\n\n");
    text_put(text, LIST_PASSES);
    text_put(text, "local program=$words[1]\n"
                   "if ((CURRENT == 2)); then\n"
                   "    local -a subcommands=(\n");
    for (const Command *const *command = command_table; *command; command++) {
        text_printf(text, "        '%s:", (*command)->name);
        put_zsh_escaped(text, (*command)->summary);
        text_put(text, "'\n");
    }
    text_put(text, "    )\n"
                   "    _describe subcommand subcommands\n"
                   "    return\n"
                   "fi\n\n"
                   "shift words\n"
                   "((CURRENT--))\n"
                   "case $words[1] in\n");
    for (const Command *const *command = command_table; *command; command++) {
        text_printf(text, "%s)\n    _arguments -S : \\\n", (*command)->name);
        OptionVec options = options_of(text->arena, *command);
        for (uint32_t i = 0; i < options.count; i++)
            put_zsh_option(text, options.data[i]);
        if ((*command)->shared_options & OPTIONS_RECIPE)
            text_put(text, "        $(_spvkit_passes $program) \\\n");
        text_put(text, "        '--help[print help]' '*:file:_files' ;;\n");
    }
    text_put(text, "esac\n");
}
