/* From a subcommand's words to its arguments and inputs, and asking for those. */
#include "cli/frame.h"
#include "os/flag_file.h"

/* Only a number may be joined to a short name, so that "-out" is a slip and not "-o ut". */
static bool has_joined_number(const Option *option, const char *word)
{
    return option->type && !option->name[2] && starts_with(word, option->name) && word[2] >= '0' &&
           word[2] <= '9';
}

const Option *options_find(const OptionVec *options, const char *word)
{
    for (uint32_t i = 0; i < options->count; i++)
        if (equals_span(options->data[i]->name, word, strcspn(word, "=")) ||
            has_joined_number(options->data[i], word))
            return options->data[i];
    return NULL;
}

ExitStatus arguments_take(Cli *cli, Argument argument, const StringVec *words, uint32_t *at)
{
    const ValueType *type = argument.option->type;
    const char *word = words->data[*at];
    bool is_joined = has_joined_number(argument.option, word);
    const char *value = is_joined ? word + 2 : option_joined_value(word);
    if (!value && type && !type->is_optional && *at + 1 < words->count &&
        !starts_with(words->data[*at + 1], "--"))
        value = words->data[++*at];
    for (uint32_t i = 1; type && value && i < MOST_FIELDS; i++)
        if (type->fields[i].sign == ' ' && *at + 1 < words->count)
            value = arena_printf(cli->arena, "%s %s", value, words->data[++*at]);

    const char *error = option_parse(cli->arena, argument.option, value, &argument.value);
    if (error)
        return cli_wrong_call(cli, "%s", error);
    int length = is_joined ? 2 : (int)strcspn(word, "=");
    argument.word = value ? arena_printf(cli->arena, "%.*s=%s", length, word, value) : word;
    argument.file = cli->origin;
    vec_push(cli->arena, &cli->arguments, argument);
    return STATUS_DONE;
}

/* The recipe's flags come first, since a plugin's pass shadows the program's options too. */
static ExitStatus take_option(Cli *cli, const OptionVec *options, const StringVec *words,
                              uint32_t *at)
{
    const char *word = words->data[*at];
    const Flag *flag = cli->recipe ? recipe_find_flag(cli->recipe, word) : NULL;
    const Option *option = flag ? &flag->option : options_find(options, word);
    if (option)
        return arguments_take(cli, (Argument){option, .flag = flag}, words, at);
    Spelling nearest = spelling_start(word, strcspn(word, "="));
    for (uint32_t i = 0; i < options->count; i++)
        spelling_consider(&nearest, options->data[i]->name);
    spelling_consider(&nearest, "--help");
    return cli_wrong_call(cli, "%s", recipe_unknown_flag(cli->arena, cli->recipe, nearest));
}

bool argument_is(const Argument *argument, const char *name)
{
    return strcmp(argument->option->name, name) == 0 && !(argument->flag && argument->flag->plugin);
}

static bool names_recipe_file(const Argument *argument)
{
    return argument_is(argument, "--recipe") || argument_is(argument, "-Oconfig");
}

/* Besides a recipe's flags, spirv-opt's files may hold the target and the validator's options. A
 * recipe is data, so it names no file to load, read or write. */
static ExitStatus parse_recipe_file(Cli *cli, const char *path)
{
    spk_input file;
    StringVec words = {0};
    if (!cli_read(cli, path, &file))
        return STATUS_FAILED;
    FileError error = recipe_file_split(cli->arena, file.data, file.size, &words);
    if (error)
        return cli_error(cli, path, "%s", error);

    OptionVec options =
        options_of(cli->arena, &(Command){.shared_options = OPTIONS_RECIPE | OPTIONS_JOB});
    ExitStatus status = STATUS_DONE;
    cli->origin = path;
    for (uint32_t i = 0; i < words.count && status == STATUS_DONE; i++) {
        status = take_option(cli, &options, &words, &i);
        const Argument *last = &vec_last(&cli->arguments);
        if (status == STATUS_DONE && (argument_is(last, "--plugin") || names_recipe_file(last)))
            status = cli_wrong_call(cli, "a recipe may not hold '%s'; give it on the command line",
                                    last->option->name);
    }
    cli->origin = NULL;
    return status;
}

ExitStatus arguments_parse(Cli *cli, const StringVec *words)
{
    OptionVec options = options_of(cli->arena, cli->command);
    ExitStatus status = STATUS_DONE;
    bool options_ended = false;
    for (uint32_t i = 0; i < words->count && status == STATUS_DONE; i++) {
        const char *word = words->data[i];
        if (options_ended || *word != '-' || is_standard_stream(word)) {
            vec_push(cli->arena, &cli->inputs, word);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            status = take_option(cli, &options, words, &i);
            if (status == STATUS_DONE && names_recipe_file(&vec_last(&cli->arguments)))
                status = parse_recipe_file(cli, vec_last(&cli->arguments).value.text);
        }
    }
    return status;
}

static const Argument *find_last(const Cli *cli, const char *name)
{
    for (uint32_t i = cli->arguments.count; i--;)
        if (argument_is(&cli->arguments.data[i], name))
            return &cli->arguments.data[i];
    return NULL;
}

bool cli_has(const Cli *cli, const char *name)
{
    return find_last(cli, name) != NULL;
}

Value cli_value(const Cli *cli, const char *name)
{
    const Argument *argument = find_last(cli, name);
    return argument ? argument->value : (Value){0};
}

ValueVec cli_values(const Cli *cli, const char *name)
{
    ValueVec values = {0};
    vec_foreach(const Argument, argument, &cli->arguments)
        if (argument_is(argument, name))
            vec_push(cli->arena, &values, argument->value);
    return values;
}

spk_names cli_texts(const Cli *cli, const char *name)
{
    ValueVec values = cli_values(cli, name);
    const char **texts = arena_array(cli->arena, const char *, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        texts[i] = values.data[i].text;
    return (spk_names){texts, values.count};
}

uint32_t cli_flags(const Cli *cli, const Option *table)
{
    uint32_t flags = 0;
    for (const Option *option = table; option->name; option++)
        if (cli_has(cli, option->name))
            flags |= option->code;
    return flags;
}

bool cli_expect_inputs(Cli *cli, uint32_t least, uint32_t most)
{
    uint32_t count = cli->inputs.count;
    if (count > most)
        cli_wrong_call(cli, "unexpected argument '%s'", cli->inputs.data[most]);
    else if (count < least && count == 0)
        cli_wrong_call(cli, "no input was given");
    else if (count < least)
        cli_wrong_call(cli, "%u inputs are needed, not %u", least, count);
    return count >= least && count <= most;
}
