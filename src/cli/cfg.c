#include "cli/cli.h"

static const Option options[] = {
    {"--function", TEXT_VALUE("NAME"),
     "draw only this function: a name, an entry point or an id like %4", 0},
    {"--instructions", NULL, "list each block's instructions", SPK_CFG_INSTRUCTIONS},
    {0},
};

typedef struct Request {
    const char *function;
    uint32_t flags;
} Request;

static spk_status draw_one(spk_context *context, const spk_input *input, spk_buffer *output,
                           const void *user)
{
    const Request *request = user;
    return spk_draw_cfg(context, input, request->function, request->flags, output);
}

static ExitStatus run(Cli *cli)
{
    Request request = {cli_text(cli, "--function"), cli_flags(cli, options)};
    return cli_run_batch(cli, &(Batch){.run = draw_one,
                                       .user = &request,
                                       .output = BATCH_TO_FILE_OR_STDOUT,
                                       .input_extensions = ".spv",
                                       .output_extension = ".dot"});
}

const Command cfg_command = {
    .name = "cfg",
    .summary = "draw control flow for Graphviz",
    .usage = "[--function NAME] IN [-o OUT]\n"
             "[--function NAME] IN... --out-dir DIR",
    .description =
        "Writes each function's blocks, in boxes for its ifs, switches, loops and continue "
        "constructs. A dashed edge leads to a merge block, a dotted one to a continue target, and "
        "a red one back to a loop's header. Render it with 'dot -Tsvg'.\n"
        "With --skip-validation it also draws control flow that breaks the structured rules.",
    .examples = "spvkit cfg shader.spv -o shader.dot\n"
                "spvkit cfg --function main --instructions shader.spv",
    .options = {options},
    .shared_options = OPTIONS_BATCH | OPTIONS_JOB,
    .run = run,
};
