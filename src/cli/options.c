/* The shared options, and the parsing of a subcommand's words. */
#include <inttypes.h>

#include "cli/frame.h"
#include "support/flag_file.h"
#include "support/numerals.h"

typedef struct SharedOption {
    uint32_t sets; /* it belongs to a subcommand that has any of these */
    Option option; /* its flag is for spk_set_flags */
} SharedOption;

static const SharedOption shared_options[] = {
    {OPTIONS_OUTPUT, {"-o", "FILE", "write the result to FILE; - is standard output", 0}},
    {OPTIONS_OUT_DIR,
     {"--out-dir", "DIR", "write the results to DIR, under their inputs' names", 0}},
    {OPTIONS_THREADS, {"-j", "N", "work on N files at once (default: one for each core)", 0}},
    {OPTIONS_OUTPUT | OPTIONS_OUT_DIR,
     {"--depfile", "FILE", "write a rule for Make or Ninja that names every file read", 0}},
    {OPTIONS_TARGET,
     {"--target-env", "ENV", "the rules to follow, such as vulkan1.3 (default: spv1.6)", 0}},
    {OPTIONS_TARGET, {"--werror", NULL, "treat warnings as errors", SPK_WARNINGS_AS_ERRORS}},
    {OPTIONS_CHECKS,
     {"--skip-validation", NULL, "keep only the checks that prevent a crash", SPK_SKIP_VALIDATION}},
    {OPTIONS_CHECKS,
     {"--validate-after-all", NULL, "validate after each pass", SPK_VALIDATE_AFTER_ALL}},
    {OPTIONS_RECIPE, {"--plugin", "FILE", "load a plugin, whose passes become flags", 0}},
    {OPTIONS_RECIPE,
     {"--insert", "PASS@WHERE", "run PASS at start, end, before:PASS, after:PASS or a named point",
      0}},
    {OPTIONS_RECIPE, {"--replace-pass", "OLD=NEW", "run NEW wherever the recipe has OLD", 0}},
    {OPTIONS_RECIPE, {"--disable-pass", "PASS", "leave PASS out of the recipe", 0}},
    {OPTIONS_RECIPE,
     {"--spec", "ID=VALUE", "give a specialization constant its value for good", 0}},
    {OPTIONS_RECIPE,
     {"--set-spec-const-default-value", "ID:VALUE", "change its default, as spirv-opt does", 0}},
    {OPTIONS_RECIPE, {"--recipe", "FILE", "take flags from a recipe file", 0}},
    {OPTIONS_RECIPE, {"-Oconfig", "FILE", "the same, as spirv-opt spells it", 0}},
    {OPTIONS_RULES,
     {"--khronos-validator", NULL, "also validate with libSPIRV-Tools, where it is installed",
      SPK_KHRONOS_VALIDATOR}},
    {OPTIONS_RULES,
     {"--relax-block-layout", NULL, "allow VK_KHR_relaxed_block_layout", SPK_RELAX_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--uniform-buffer-standard-layout", NULL, "allow VK_KHR_uniform_buffer_standard_layout",
      SPK_UNIFORM_BUFFER_STANDARD_LAYOUT}},
    {OPTIONS_RULES,
     {"--scalar-block-layout", NULL, "allow VK_EXT_scalar_block_layout", SPK_SCALAR_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--workgroup-scalar-block-layout", NULL, "allow scalar layout in workgroup memory",
      SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--skip-block-layout", NULL, "do not check the layout of blocks", SPK_SKIP_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--relax-logical-pointer", NULL, "allow pointers in variables and as results of functions",
      SPK_RELAX_LOGICAL_POINTER}},
    {OPTIONS_RULES,
     {"--relax-struct-store", NULL, "allow a store to a different struct of the same layout",
      SPK_RELAX_STRUCT_STORE}},
    {OPTIONS_RULES,
     {"--before-hlsl-legalization", NULL, "allow what HLSL compilers emit before legalization",
      SPK_BEFORE_HLSL_LEGALIZATION}},
};

OptionVec options_of(Arena *arena, const Command *command)
{
    OptionVec options = {0};
    for (const Option *option = command->options; option && option->name; option++)
        vec_push(arena, &options, option);
    for (size_t i = 0; i < COUNT_OF(shared_options); i++)
        if (shared_options[i].sets & command->shared_options)
            vec_push(arena, &options, &shared_options[i].option);
    return options;
}

Spelling options_nearest(const Cli *cli, const char *word)
{
    Spelling spelling = spelling_start(word, strcspn(word, "="));
    OptionVec options = options_of(cli->arena, cli->command);
    for (uint32_t i = 0; i < options.count; i++)
        spelling_consider(&spelling, options.data[i]->name);
    spelling_consider(&spelling, "--help");
    return spelling;
}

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

ExitStatus options_parse(Cli *cli, const char *const *words, uint32_t count)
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

spk_status options_configure(const Cli *cli, spk_context *context)
{
    uint32_t flags = 0;
    vec_foreach(const Argument, argument, &cli->arguments)
        for (size_t i = 0; i < COUNT_OF(shared_options); i++)
            if (argument->option == &shared_options[i].option)
                flags |= shared_options[i].option.flag;
    spk_set_flags(context, flags);
    return spk_set_target_env(context, cli_value(cli, "--target-env"));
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
