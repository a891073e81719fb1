#include "cli/cli.h"

static ExitStatus run(Cli *cli)
{
    if (!cli_expect_inputs(cli, 0, 0))
        return STATUS_WRONG_CALL;
    const spk_recipe *recipe;
    ExitStatus status = cli_recipe(cli, &recipe);
    if (status != STATUS_DONE)
        return status;

    spk_buffer text;
    spk_status listed = cli_has_recipe(cli) ? spk_recipe_describe(cli->context, recipe, &text)
                                            : spk_list_passes(cli->context, recipe, &text);
    return cli_finish(cli, listed, "-", &text);
}

const Command passes_command = {
    .name = "passes",
    .summary = "list the passes, or those that a recipe runs",
    .usage = "[--plugin FILE]... [-O | -Os | --legalize-hlsl | --PASS]...",
    .description = "Alone, it lists every recipe, pass and switch that 'spvkit opt' takes. Given "
                   "some, it prints the passes that they would run, in order, as a recipe file.",
    .examples = "spvkit passes\n"
                "spvkit passes -O",
    .shared_options = OPTIONS_RECIPE,
    .run = run,
};
