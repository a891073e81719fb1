#include "cli/cli.h"

static const Option options[] = {
    {"--export", TEXT_VALUE("NAME"), "export the function or global NAME; * and ? are wildcards",
     0},
    {"--import", TEXT_VALUE("NAME"), "turn the definition of NAME, a stub, into an import", 0},
    {"--drop-entry-points", NULL, "remove the entry points, and all that no export needs",
     SPK_LIBRARY_DROP_ENTRY_POINTS},
    {"--list", NULL, "print the symbols with their linkage and signatures", 0},
    {0},
};

static ExitStatus list(Cli *cli, const spk_input *input)
{
    spk_buffer text;
    ExitStatus status = cli_status(spk_list_symbols(cli->context, input, &text));
    if (status == STATUS_DONE && !cli_write(cli, "-", text.data, text.size))
        status = STATUS_FAILED;
    spk_buffer_free(cli->context, &text);
    return status;
}

static ExitStatus run(Cli *cli)
{
    const char *path = cli_text(cli, "-o");
    bool lists = cli_has(cli, "--list");
    if (!cli_expect_inputs(cli, 1, 1))
        return STATUS_WRONG_CALL;
    if (!path && !lists)
        return cli_wrong_call(cli, "give -o FILE, or --list");
    if (path && lists && is_standard_stream(path))
        return cli_wrong_call(cli, "--list and '-o -' would both write to standard output");
    spk_input input;
    if (!cli_read(cli, cli->inputs.data[0], &input))
        return STATUS_FAILED;

    spk_library_options library = {sizeof library, cli_flags(cli, options),
                                   cli_texts(cli, "--export"), cli_texts(cli, "--import")};
    if (!path && !library.flags && !library.exports.count && !library.imports.count)
        return list(cli, &input);

    spk_buffer module;
    ExitStatus status = cli_status(spk_make_library(cli->context, &input, &library, &module));
    if (status == STATUS_DONE && lists)
        status = list(cli, &(spk_input){module.data, module.size, input.name});
    if (status == STATUS_DONE && path && !cli_write_module(cli, path, &module))
        status = STATUS_FAILED;
    spk_buffer_free(cli->context, &module);
    return status;
}

const Command lib_command = {
    .name = "lib",
    .summary = "give a module exports and imports, or list its symbols",
    .usage = "IN [--export NAME]... [--import NAME]... [--drop-entry-points] -o OUT\n"
             "IN --list",
    .description =
        "Makes a linkage module, for 'spvkit link', from any module. GLSL and HLSL cannot declare "
        "an import, so write the function with a dummy body and name it with --import.\n"
        "NAME is a name as the source has it. Pick an overload by its parameter types, as in "
        "'tint(vec3, float)' or 'tint(float3, float)'.",
    .examples = "spvkit lib shader.spv --list\n"
                "spvkit lib shader.spv --export '*' --drop-entry-points -o library.spv\n"
                "spvkit lib shader.spv --import '*' -o program.spv",
    .options = {options},
    .shared_options = OPTIONS_OUTPUT | OPTIONS_MODULE | OPTIONS_JOB,
    .run = run,
};
