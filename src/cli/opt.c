#include "cli/verify.h"

static spk_status optimize(spk_context *context, const spk_input *input, spk_buffer *output,
                           const void *recipe)
{
    return spk_optimize(context, recipe, input, output);
}

static ExitStatus run(Cli *cli)
{
    Batch batch = {.run = optimize, .user = cli->recipe, .input_extensions = ".spv"};
    if (cli_has(cli, "--verify"))
        return verify_optimize(cli, batch);
    for (const Option *option = verifier_table; option->name; option++)
        if (cli_has(cli, option->name))
            return cli_wrong_call(cli, "'%s' needs --verify", option->name);
    return cli_run_batch(cli, &batch);
}

static const Option options[] = {
    {"--verify", NULL, "run each result beside its input, and name a pass that made them differ",
     0},
    {0}};

const Command opt_command = {
    .name = "opt",
    .summary = "optimize modules",
    .usage = "[-O | -Os | --legalize-hlsl | --PASS]... IN -o OUT\n"
             "[-O | -Os | --legalize-hlsl | --PASS]... IN... --out-dir DIR",
    .description =
        "Runs passes on each module, in the order given. -O optimizes for speed and -Os for size; "
        "--legalize-hlsl makes an HLSL compiler's raw output valid. 'spvkit passes' lists every "
        "pass, such as --strip-debug, and the switches: --preserve-bindings, --preserve-interface, "
        "--preserve-spec-constants, --print-all, --time-report, --stats and --raw-hlsl. "
        "spirv-opt's flags are taken too.\n"
        "An input is a file, - for standard input, or a folder, of which every module is taken. "
        "A bad file is reported, and the others go on.",
    .examples = "spvkit opt -O shader.spv -o shader.opt.spv\n"
                "spvkit opt -O --strip-debug --target-env vulkan1.3 shaders --out-dir optimized",
    .options = {options, verifier_table},
    .shared_options = OPTIONS_BATCH | OPTIONS_MODULE | OPTIONS_JOB | OPTIONS_RECIPE,
    .run = run,
};
