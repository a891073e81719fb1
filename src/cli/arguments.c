/* From a subcommand's words to its arguments and inputs, and asking for those. */
#include <inttypes.h>

#include "base/numerals.h"
#include "cli/frame.h"
#include "os/flag_file.h"

/* Sets `*value` if it is part of the word. Only a number may be joined to a short name, so that
 * "-out" is a slip and not "-o ut". */
static const Option *find_option(const OptionVec *options, const char *word, const char **value)
{
    for (uint32_t i = 0; i < options->count; i++) {
        const Option *option = options->data[i];
        if (!starts_with(word, option->name))
            continue;
        const char *rest = word + strlen(option->name);
        bool is_short = rest == word + 2;
        if (*rest == '=')
            *value = rest + 1;
        else if (is_short && option->value && *rest >= '0' && *rest <= '9')
            *value = rest;
        else if (*rest)
            continue;
        return option;
    }
    return NULL;
}

static ExitStatus refuse_unknown(Cli *cli, const char *word)
{
    const char *nearest = options_nearest(cli, word).best;
    if (nearest)
        return cli_wrong_call(cli, "unknown option '%s'; did you mean '%s'?", word, nearest);
    return cli_wrong_call(cli, "unknown option '%s'", word);
}

static bool is_named(const Argument *argument, const char *name)
{
    return argument->option && strcmp(argument->option->name, name) == 0;
}

/* Passes whose value spirv-opt also takes from the next word. */
static bool is_two_word_pass(const char *word)
{
    return strcmp(word, "--convert-to-sampled-image") == 0 ||
           strcmp(word, "--loop-unroll-partial") == 0;
}

/* Reads the option at `*at`, and its value from the next word if need be. */
static ExitStatus take_argument(Cli *cli, const OptionVec *options, const char *const *words,
                                uint32_t count, uint32_t *at, Argument *argument)
{
    const char *word = words[*at], *value = NULL;
    const Option *option = find_option(options, word, &value);
    if (!option) {
        if (!(cli->command->shared_options & OPTIONS_RECIPE))
            return refuse_unknown(cli, word);
        bool joins_next = is_two_word_pass(word) && *at + 1 < count;
        value = joins_next ? arena_printf(cli->arena, "%s=%s", word, words[++*at]) : word;
    } else if (option->value) {
        if (!value && *at + 1 < count && !starts_with(words[*at + 1], "--"))
            value = words[++*at];
        for (const char *gap = option->value; value && (gap = strchr(gap + 1, ' '));)
            value = *at + 1 < count ? arena_printf(cli->arena, "%s %s", value, words[++*at]) : NULL;
        if (!value || !*value)
            return cli_wrong_call(cli, "'%s' needs a value: %s %s", option->name, option->name,
                                  option->value);
    } else if (value) {
        return cli_wrong_call(cli, "'%s' takes no value", option->name);
    }
    *argument = (Argument){option, value, NULL};
    return STATUS_DONE;
}

static bool names_recipe_file(const Argument *argument)
{
    return is_named(argument, "--recipe") || is_named(argument, "-Oconfig");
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
    for (uint32_t i = 0; i < words.count; i++) {
        Argument argument = {0};
        ExitStatus status = take_argument(cli, &options, words.data, words.count, &i, &argument);
        if (status != STATUS_DONE)
            return status;
        if (is_named(&argument, "--plugin") || names_recipe_file(&argument)) {
            cli_error(cli, path, "a recipe may not hold '%s'; give it on the command line",
                      argument.option->name);
            return STATUS_WRONG_CALL;
        }
        argument.file = path;
        vec_push(cli->arena, &cli->arguments, argument);
    }
    return STATUS_DONE;
}

ExitStatus arguments_parse(Cli *cli, const char *const *words, uint32_t count)
{
    OptionVec options = options_of(cli->arena, cli->command);
    bool options_ended = false;
    for (uint32_t i = 0; i < count; i++) {
        const char *word = words[i];
        if (options_ended || *word != '-' || is_standard_stream(word)) {
            vec_push(cli->arena, &cli->inputs, word);
            continue;
        }
        if (strcmp(word, "--") == 0) {
            options_ended = true;
            continue;
        }
        Argument argument = {0};
        ExitStatus status = take_argument(cli, &options, words, count, &i, &argument);
        if (status != STATUS_DONE)
            return status;
        vec_push(cli->arena, &cli->arguments, argument);
        if (names_recipe_file(&argument))
            status = parse_recipe_file(cli, argument.value);
        if (status != STATUS_DONE)
            return status;
    }
    return STATUS_DONE;
}

static const Argument *find_last(const Cli *cli, const char *name)
{
    for (uint32_t i = cli->arguments.count; i--;)
        if (is_named(&cli->arguments.data[i], name))
            return &cli->arguments.data[i];
    return NULL;
}

bool cli_has(const Cli *cli, const char *name)
{
    return find_last(cli, name) != NULL;
}

const char *cli_value(const Cli *cli, const char *name)
{
    const Argument *argument = find_last(cli, name);
    return argument ? argument->value : NULL;
}

StringVec cli_values(const Cli *cli, const char *name)
{
    StringVec values = {0};
    vec_foreach(const Argument, argument, &cli->arguments)
        if (is_named(argument, name))
            vec_push(cli->arena, &values, argument->value);
    return values;
}

uint32_t cli_flags(const Cli *cli, const Option *table)
{
    uint32_t flags = 0;
    for (const Option *option = table; option->name; option++)
        if (cli_has(cli, option->name))
            flags |= option->flag;
    return flags;
}

bool cli_number(Cli *cli, const char *name, uint64_t least, uint64_t most, uint64_t *number)
{
    const char *text = cli_value(cli, name);
    if (!text)
        return true;
    uint64_t value;
    const char *end = numeral_scan_unsigned(text, most, &value);
    if (!end || *end || value < least) {
        cli_wrong_call(cli, "'%s' takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                       least, most, text);
        return false;
    }
    *number = value;
    return true;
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
