#include "cli/cli.h"

static const ValueType format = {"FORMAT", CHOICE_FIELD({"text", false}, {"json", true})};

static const Option options[] = {
    {"--format", &format, "text (the default), or json for one line of JSON an input", 0}, {0}};

static spk_status validate(spk_context *context, const spk_input *input, spk_buffer *output,
                           const void *user)
{
    const bool *as_json = user;
    return spk_validate(context, input, *as_json ? output : NULL);
}

static ExitStatus run(Cli *cli)
{
    bool as_json = cli_number(cli, "--format");
    return cli_run_batch(cli,
                         &(Batch){.run = validate,
                                  .user = &as_json,
                                  .output = as_json ? BATCH_TO_FILE_OR_STDOUT : BATCH_NO_OUTPUT,
                                  .input_extensions = MODULE_EXTENSIONS});
}

const Command val_command = {
    .name = "val",
    .summary = "validate modules",
    .usage = "[--target-env ENV] [--format json] IN...",
    .description =
        "Checks each module against the SPIR-V specification and, with a Vulkan target "
        "environment, against Vulkan's rules. It prints nothing for a valid module, and up to 20 "
        "errors for an invalid one.\n"
        "An input is a file, - for standard input, or a folder, of which every module is taken.",
    .examples = "spvkit val shader.spv\n"
                "spvkit val --target-env vulkan1.3 --format json shaders",
    .options = {options},
    .shared_options = OPTIONS_THREADS | OPTIONS_TARGET | OPTIONS_RULES,
    .run = run,
};
