/* Acting as one of Khronos' tools, when the program is called by that tool's name. */
#include "cli/frame.h"

/* Their assembler and disassembler end with the library's negative result for a bad input. */
enum {
    THEIR_FAILURE = 1,
    THEIR_INVALID_TEXT = 256 - 5,
    THEIR_INVALID_BINARY = 256 - 4
};

struct KhronosTool {
    const char *name;
    const Command *command;
    const char *default_input, *default_output; /* NULL if it has none */
    int bad_input_status;
};

static const KhronosTool tools[] = {
    {"spirv-opt", &opt_command, "-", NULL, THEIR_FAILURE},
    {"spirv-link", &link_command, NULL, "out.spv", THEIR_FAILURE},
    {"spirv-as", &as_command, "-", "out.spv", THEIR_INVALID_TEXT},
    {"spirv-dis", &dis_command, "-", NULL, THEIR_INVALID_BINARY},
    {"spirv-val", &val_command, "-", NULL, THEIR_FAILURE},
};

const KhronosTool *khronos_select(Cli *cli, const char *program)
{
    const char *name = path_lower_case(cli->arena, path_name(program));
    const char *extension = path_extension(name);
    size_t length = strcmp(extension, ".exe") == 0 ? (size_t)(extension - name) : strlen(name);
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (equals_span(tools[i].name, name, length)) {
            cli->command = tools[i].command;
            return &tools[i];
        }
    }
    return NULL;
}

void khronos_add_defaults(Cli *cli, const KhronosTool *tool)
{
    if (!cli->inputs.count && tool->default_input)
        vec_push(cli->arena, &cli->inputs, tool->default_input);
    if (tool->default_output && !cli_has(cli, "-o") && !cli_has(cli, "--out-dir"))
        arguments_parse(cli, &(StringVec){(const char *[]){"-o", tool->default_output}, 2, 2});
}

int khronos_exit_status(const Cli *cli, const KhronosTool *tool, ExitStatus status)
{
    if (status == STATUS_DONE)
        return 0;
    return cli->only_input_was_bad ? tool->bad_input_status : THEIR_FAILURE;
}
