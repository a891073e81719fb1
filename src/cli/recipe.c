/* The recipe that a command line names. */
#include "cli/frame.h"

enum {
    LIKELY_SLIP_DISTANCE = 2
};

/* The library suggests the nearest of its own flags, and knows nothing of the program's. */
static ExitStatus add_flag(Cli *cli, const char *flag)
{
    Spelling nearest = {0};
    if (strlen(flag) > strlen("-Os"))
        nearest = options_nearest(cli, flag);
    if (!nearest.best || nearest.distance > LIKELY_SLIP_DISTANCE)
        return cli_status(spk_recipe_add(cli->context, cli->recipe, flag));

    spk_context *silent = spk_context_create(NULL);
    spk_status status = spk_recipe_add(silent, cli->recipe, flag);
    spk_context_destroy(silent);
    if (status != SPK_OK)
        return cli_wrong_call(cli, "unknown option '%s'; did you mean '%s'?", flag, nearest.best);
    return STATUS_DONE;
}

ExitStatus cli_recipe(Cli *cli, const spk_recipe **recipe)
{
    ExitStatus status = cli_status(spk_recipe_create(cli->context, &cli->recipe));
    vec_foreach(const Argument, argument, &cli->arguments)
        if (status == STATUS_DONE && !argument->option)
            status = add_flag(cli, argument->value);
    *recipe = cli->recipe;
    return status;
}
