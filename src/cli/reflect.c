#include "cli/cli.h"

static spk_status reflect(spk_context *context, const spk_input *input, spk_buffer *output,
                          const void *user)
{
    (void)user;
    return spk_reflect(context, input, output);
}

static ExitStatus run(Cli *cli)
{
    return cli_run_batch(cli, &(Batch){.run = reflect,
                                       .output = BATCH_TO_FILE_OR_STDOUT,
                                       .input_extensions = ".spv .dxil",
                                       .output_extension = ".json"});
}

const Command reflect_command = {
    .name = "reflect",
    .summary = "describe a module's interface as JSON",
    .usage = "IN [-o OUT]\n"
             "IN... --out-dir DIR",
    .description =
        "Lists entry points with their inputs, outputs and workgroup sizes; descriptors "
        "with their set, binding, kind, count, access and layout; push constants; "
        "specialization constants; imports and exports.\n"
        "An input is a file, - for standard input, or a folder, of which every module is taken.",
    .examples = "spvkit reflect shader.spv\n"
                "spvkit reflect shaders --out-dir reflection",
    .shared_options = OPTIONS_BATCH | OPTIONS_JOB,
    .run = run,
};
