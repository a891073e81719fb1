#include "manual.h"
#include "spirv/target.h"

/* The options of a command, and the flags of its recipe that are not spirv-opt's other names. */
static OptionVec options_offered(Arena *arena, const Command *command)
{
    OptionVec options = options_of(arena, command);
    for (const Flag *flag = builtin_flags; flag->option.name; flag++)
        if (command->shared_options & OPTIONS_RECIPE && flag->option.help)
            vec_push(arena, &options, &flag->option);
    return options;
}

/* The words that a value of this type is one of; empty if it is not that simple. */
static const char *list_choices(Arena *arena, const ValueType *type)
{
    Text text = {.arena = arena};
    if (type == &target_value)
        for (const Target *target = target_table; target->name; target++)
            text_printf(&text, "%s%s", text.size ? " " : "", target->name);
    if (type && type->fields[0].kind == FIELD_CHOICE)
        for (const Keyword *choice = type->fields[0].choices; choice->word; choice++)
            text_printf(&text, "%s%s", text.size ? " " : "", choice->word);
    return text_string(&text);
}

static void put_bash_command(Text *text, const Command *command)
{
    OptionVec options = options_offered(text->arena, command);
    for (uint32_t i = 0; i < options.count; i++) {
        const Option *option = options.data[i];
        const char *choices = list_choices(text->arena, option->type);
        if (*choices && !option->type->is_optional)
            text_printf(text, "        '%s %s '*) choices='%s' ;;\n", command->name, option->name,
                        choices);
    }
    text_printf(text, "        '%s '*' -') choices='--help", command->name);
    for (uint32_t i = 0; i < options.count; i++)
        text_printf(text, " %s", options.data[i]->name);
    text_put(text, "' ;;\n");
}

void write_bash_completion(Text *text)
{
    text_put(text, "_spvkit() {\n"
                   "    local word=$2 before=$3 choices=\n"
                   "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                   "    if ((COMP_CWORD == 1)); then\n"
                   "        choices='--help --version");
    for (const Command *const *command = command_table; *command; command++)
        text_printf(text, " %s", (*command)->name);
    text_put(text, "'\n    else\n        case \"${COMP_WORDS[1]} $before ${word:0:1}\" in\n");
    for (const Command *const *command = command_table; *command; command++)
        put_bash_command(text, *command);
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
    const ValueType *type = option->type;
    const char *joint = !type ? "" : type->is_optional ? "=-" : option->name[1] == '-' ? "=" : "+";
    text_printf(text, "        '*%s%s[", option->name, joint);
    put_zsh_escaped(text, option->help);
    text_put_char(text, ']');
    if (type) {
        const char *choices = list_choices(text->arena, type);
        text_put(text, type->is_optional ? "::" : ":");
        put_zsh_escaped(text, type->form);
        if (*choices)
            text_printf(text, ":(%s)", choices);
        else
            text_put(text, type == &folder_value ? ":_files -/" : ":_files");
    }
    text_put(text, "' \\\n");
}

void write_zsh_completion(Text *text)
{
    text_put(text, "#compdef spvkit\n\n");
    text_put(text, "if ((CURRENT == 2)); then\n"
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
        OptionVec options = options_offered(text->arena, *command);
        for (uint32_t i = 0; i < options.count; i++)
            put_zsh_option(text, options.data[i]);
        text_put(text, "        '--help[print help]' '*:file:_files' ;;\n");
    }
    text_put(text, "esac\n");
}
