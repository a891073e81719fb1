#include "cli/cli.h"

static ExitStatus run(Cli *cli)
{
    if (!cli_expect_inputs(cli, 0, 0))
        return STATUS_WRONG_CALL;
    bool names_flag = false;
    vec_foreach(const Argument, argument, &cli->arguments)
        names_flag |= argument->flag != NULL;
    spk_buffer text;
    spk_status listed = names_flag ? spk_recipe_describe(cli->context, cli->recipe, &text)
                                   : spk_list_passes(cli->context, cli->recipe, &text);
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
