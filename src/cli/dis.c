#include <stdlib.h>

#include "cli/cli.h"

static const Option options[] = {
    {"--raw-id", NULL, "show ids by number, not by friendly name", SPK_TEXT_RAW_IDS},
    {"--no-header", NULL, "leave out the header comment", SPK_TEXT_NO_HEADER},
    {"--no-indent", NULL, "do not line up the opcodes", SPK_TEXT_NO_INDENT},
    {"--nested-indent", NULL, "indent blocks by their control flow", SPK_TEXT_NESTED_INDENT},
    {"--reorder-blocks", NULL, "list blocks in the order of their control flow",
     SPK_TEXT_REORDER_BLOCKS},
    {"--comment", NULL, "head sections, and note each id's decorations", SPK_TEXT_COMMENTS},
    {"--offsets", NULL, "note each instruction's offset in bytes", SPK_TEXT_OFFSETS},
    {"--color", NULL, "use colour (the default on a terminal, unless NO_COLOR is set)", 0},
    {"--no-color", NULL, "use no colour", 0},
    {"--handle-unknown-opcodes", NULL, "always on; taken as spirv-dis takes it", 0},
    {0},
};

static bool writes_to_colour_terminal(const Cli *cli)
{
    const char *output = cli_text(cli, "-o");
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !cli_has(cli, "--out-dir") && (!output || is_standard_stream(output)) &&
           !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           stream_is_terminal(STREAM_OUTPUT);
}

static bool wants_colour(const Cli *cli)
{
    bool colour = writes_to_colour_terminal(cli);
    vec_foreach(const Argument, argument, &cli->arguments)
        if (argument_is(argument, "--color") || argument_is(argument, "--no-color"))
            colour = argument_is(argument, "--color");
    return colour;
}

static spk_status disassemble_one(spk_context *context, const spk_input *input, spk_buffer *output,
                                  const void *flags)
{
    return spk_disassemble(context, input, *(const uint32_t *)flags, output);
}

static ExitStatus run(Cli *cli)
{
    uint32_t flags = cli_flags(cli, options) | (wants_colour(cli) ? SPK_TEXT_COLOR : 0);
    return cli_run_batch(cli, &(Batch){.run = disassemble_one,
                                       .user = &flags,
                                       .output = BATCH_TO_FILE_OR_STDOUT,
                                       .input_extensions = ".spv",
                                       .output_extension = ".spvasm"});
}

const Command dis_command = {
    .name = "dis",
    .summary = "show a module as text",
    .usage = "IN [-o OUT]\n"
             "IN... --out-dir DIR",
    .description = "Writes Khronos' assembly syntax. The module need not be valid: words that the "
                   "grammar cannot explain are shown raw, with a warning, and assemble to the same "
                   "words.",
    .examples = "spvkit dis shader.spv\n"
                "spvkit dis --comment --nested-indent shaders --out-dir listings",
    .options = {options},
    .shared_options = OPTIONS_BATCH | OPTIONS_TARGET,
    .run = run,
};
