#include "cli/cli.h"

static const Option options[] = {
    {"--preserve-numeric-ids", NULL, "give %12 the id 12; named ids fill the gaps",
     SPK_ASSEMBLE_PRESERVE_NUMERIC_IDS},
    {0},
};

static spk_status assemble_one(spk_context *context, const spk_input *input, spk_buffer *output,
                               const void *flags)
{
    return spk_assemble(context, input, *(const uint32_t *)flags, output);
}

static ExitStatus run(Cli *cli)
{
    uint32_t flags = cli_flags(cli, options);
    if (cli_has(cli, "--target-env"))
        flags |= SPK_ASSEMBLE_TARGET_VERSION;
    return cli_run_batch(cli, &(Batch){.run = assemble_one,
                                       .user = &flags,
                                       .input_extensions = ".spvasm",
                                       .output_extension = ".spv",
                                       .reads_nothing_else = true});
}

const Command as_command = {
    .name = "as",
    .summary = "assemble text into a binary module",
    .usage = "IN -o OUT\n"
             "IN... --out-dir DIR",
    .description =
        "Reads Khronos' assembly syntax, in UTF-8 or UTF-16 and with any line ends. The module is "
        "written as the text says, valid or not; 'spvkit val' checks either form.\n"
        "The SPIR-V version is the newest that --target-env takes. Without that option it is the "
        "one in the text's '; Version:' comment, or else 1.6.",
    .examples = "spvkit dis shader.spv -o shader.spvasm\n"
                "spvkit as shader.spvasm -o edited.spv",
    .options = {options},
    .shared_options = OPTIONS_BATCH | OPTIONS_MODULE | OPTIONS_TARGET,
    .run = run,
};
