/* The recipe that a command line names. */
#include "cli/frame.h"
#include "os/flag_file.h"

enum {
    LIKELY_SLIP_DISTANCE = 2
};

/* The library's spelling of an argument, or NULL if it is not for the recipe. */
static const char *recipe_flag(const Cli *cli, const Argument *argument)
{
    static const char *const with_values[] = {"--insert", "--replace-pass", "--disable-pass",
                                              "--spec", "--set-spec-const-default-value"};
    if (!argument->option)
        return argument->value;
    for (size_t i = 0; i < COUNT_OF(with_values); i++)
        if (strcmp(argument->option->name, with_values[i]) == 0)
            return arena_printf(cli->arena, "%s=%s", with_values[i], argument->value);
    return NULL;
}

bool cli_has_recipe(const Cli *cli)
{
    vec_foreach(const Argument, argument, &cli->arguments)
        if (recipe_flag(cli, argument))
            return true;
    return false;
}

/* The library suggests the nearest of its own flags, and knows nothing of the program's. */
static ExitStatus add_flag(Cli *cli, const char *flag)
{
    Spelling nearest = {0};
    if (strlen(flag) > strlen("-Os"))
        nearest = options_nearest(cli, flag);
    if (!nearest.best || !nearest.distance || nearest.distance > LIKELY_SLIP_DISTANCE)
        return cli_status(spk_recipe_add(cli->context, cli->recipe, flag));

    spk_context *silent = spk_context_create(NULL);
    spk_status status = spk_recipe_add(silent, cli->recipe, flag);
    spk_context_destroy(silent);
    if (status != SPK_OK)
        return cli_wrong_call(cli, "unknown option '%s'; did you mean '%s'?", flag, nearest.best);
    return STATUS_DONE;
}

static ExitStatus add_argument(Cli *cli, const Argument *argument)
{
    const char *flag = recipe_flag(cli, argument);
    if (!flag)
        return STATUS_DONE;
    if (!argument->file)
        return add_flag(cli, flag);
    Text text = {.arena = cli->arena};
    flag_file_put(&text, flag);
    spk_input line = {text.data, text.size, argument->file};
    return cli_status(spk_recipe_read(cli->context, cli->recipe, &line));
}

/* The long options of this subcommand that are not also passes, without their dashes. */
static StringVec names_to_keep_free(const Cli *cli)
{
    StringVec names = {0};
    vec_push(cli->arena, &names, "help");
    vec_push(cli->arena, &names, "version");
    OptionVec options = options_of(cli->arena, cli->command);
    for (uint32_t i = 0; i < options.count; i++) {
        const char *name = options.data[i]->name;
        if (starts_with(name, "--") && !spk_recipe_knows_pass(cli->recipe, name + 2))
            vec_push(cli->arena, &names, name + 2);
    }
    return names;
}

static ExitStatus load_plugin(Cli *cli, const char *path)
{
    StringVec names = names_to_keep_free(cli);
    if (spk_recipe_load_plugin(cli->context, cli->recipe, path) != SPK_OK)
        return STATUS_FAILED;
    cli_depend(cli, path);
    for (uint32_t i = 0; i < names.count; i++)
        if (spk_recipe_knows_pass(cli->recipe, names.data[i]))
            return cli_error(cli, path, "the name of pass '%s' clashes with the option --%s",
                             names.data[i], names.data[i]);
    return STATUS_DONE;
}

/* Plugins come first, so that their flags may stand anywhere. */
ExitStatus cli_recipe(Cli *cli, const spk_recipe **recipe)
{
    ExitStatus status = cli_status(spk_recipe_create(cli->context, &cli->recipe));
    *recipe = cli->recipe;
    StringVec plugins = cli_values(cli, "--plugin");
    for (uint32_t i = 0; i < plugins.count && status == STATUS_DONE; i++)
        status = load_plugin(cli, plugins.data[i]);
    vec_foreach(const Argument, argument, &cli->arguments)
        if (status == STATUS_DONE)
            status = add_argument(cli, argument);
    return status == STATUS_DONE ? cli_status(spk_recipe_check(cli->context, cli->recipe)) : status;
}
