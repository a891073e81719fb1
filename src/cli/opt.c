#include "cli/verify.h"

static spk_status optimize(spk_context *context, const spk_input *input, spk_buffer *output,
                           const void *recipe)
{
    return spk_optimize(context, recipe, input, output);
}

static ExitStatus run(Cli *cli)
{
    const spk_recipe *recipe;
    ExitStatus status = cli_recipe(cli, &recipe);
    if (status != STATUS_DONE)
        return status;
    Batch batch = {.run = optimize, .user = recipe, .input_extensions = ".spv"};
    if (cli_has(cli, "--verify"))
        return verify_optimize(cli, batch, recipe);
    static const Option needs_verify[] = {VERIFIER_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(needs_verify); i++)
        if (cli_has(cli, needs_verify[i].name))
            return cli_wrong_call(cli, "'%s' needs --verify", needs_verify[i].name);
    return cli_run_batch(cli, &batch);
}

static const Option options[] = {
    {"--verify", NULL, "run each result beside its input, and name a pass that made them differ",
     0},
    VERIFIER_OPTIONS,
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
        "An input is a file, - for standard input, or a folder, of which every .spv file is taken. "
        "A bad file is reported, and the others go on.",
    .examples = "spvkit opt -O shader.spv -o shader.opt.spv\n"
                "spvkit opt -O --strip-debug --target-env vulkan1.3 shaders --out-dir optimized",
    .options = options,
    .shared_options = OPTIONS_BATCH | OPTIONS_JOB | OPTIONS_RECIPE,
    .run = run,
};
