/* From the inputs of a command line to a list of files, each with the name of its output. */
#include "base/names.h"
#include "cli/frame.h"

typedef struct Planner {
    Cli *cli;
    const Batch *batch;
    const char *out_dir;
    BatchItemVec *items;
    Names outputs; /* numbered as the items that write them */
} Planner;

static const char *output_path(const Planner *planner, const char *name)
{
    Arena *arena = planner->cli->arena;
    const char *extension = planner->batch->output_extension;
    if (extension) {
        /* Only the job's own extension goes, so that a.vert and a.frag stay apart. */
        bool is_own = path_has_extension(arena, name, planner->batch->input_extensions);
        size_t kept = is_own ? (size_t)(path_extension(name) - name) : strlen(name);
        name = arena_printf(arena, "%.*s%s", (int)kept, name, extension);
    } else {
        name = io_module_name(arena, name);
    }
    return path_join(arena, planner->out_dir,
                     module_format_path(arena, &planner->cli->format, name));
}

/* `name` is what the file is called below --out-dir. */
static ExitStatus add_file(Planner *planner, const char *input, const char *name)
{
    Arena *arena = planner->cli->arena;
    BatchItem item = {.input = input,
                      .output = planner->batch->output == BATCH_NO_OUTPUT ? NULL : "-"};
    if (planner->out_dir) {
        item.output = output_path(planner, name);
        uint32_t number = names_number(arena, &planner->outputs, io_path_key(arena, item.output));
        if (number < planner->items->count) {
            const BatchItem *other = &planner->items->data[number];
            if (strcmp(other->input, input) == 0 && strcmp(other->output, item.output) == 0)
                return STATUS_DONE;
            return cli_wrong_call(planner->cli, "'%s' and '%s' would both be written to '%s'",
                                  other->input, input, item.output);
        }
    }
    vec_push(arena, planner->items, item);
    return STATUS_DONE;
}

/* A binary's source or listing often lies beside it, and their results would be the same file. */
static bool yields_to_binary(const Planner *planner, const char *path)
{
    Arena *arena = planner->cli->arena;
    const char *binary = io_found_module_name(arena, path);
    return planner->out_dir && !planner->batch->reads_nothing_else && binary != path &&
           file_kind(arena, binary) != FILE_MISSING;
}

static ExitStatus add_folder(Planner *planner, const char *folder)
{
    Cli *cli = planner->cli;
    const Batch *batch = planner->batch;
    const char *extensions =
        batch->reads_nothing_else ? batch->input_extensions : MODULE_EXTENSIONS;
    StringVec names = {0};
    if (!io_list_folder(cli, folder, planner->out_dir, extensions, &names))
        return STATUS_FAILED;
    ExitStatus status = STATUS_DONE;
    for (uint32_t i = 0; i < names.count && status == STATUS_DONE; i++) {
        const char *name = names.data[i], *path = path_join(cli->arena, folder, name);
        if (!batch->output_extension)
            name = io_found_module_name(cli->arena, name);
        if (!yields_to_binary(planner, path))
            status = add_file(planner, path, name);
    }
    return status;
}

static ExitStatus plan_one_output(Cli *cli, const char *output, BatchItemVec *items)
{
    const char *input = cli->inputs.data[0];
    if (cli_has(cli, "--out-dir"))
        return cli_wrong_call(cli, "give -o or --out-dir, not both");
    if (cli->inputs.count > 1)
        return cli_wrong_call(cli, "-o takes one input, but '%s' is a second; use --out-dir DIR",
                              cli->inputs.data[1]);
    if (!is_standard_stream(input) && file_kind(cli->arena, input) == FILE_FOLDER)
        return cli_wrong_call(cli, "'%s' is a folder; use --out-dir DIR", input);
    vec_push(cli->arena, items, (BatchItem){.input = input, .output = output});
    return STATUS_DONE;
}

ExitStatus batch_plan(Cli *cli, const Batch *batch, BatchItemVec *items)
{
    const char *output = cli_text(cli, "-o"), *out_dir = cli_text(cli, "--out-dir");
    if (!cli_expect_inputs(cli, 1, UINT32_MAX))
        return STATUS_WRONG_CALL;
    if (output)
        return plan_one_output(cli, output, items);
    if (!out_dir && batch->output == BATCH_TO_FILE)
        return cli_wrong_call(cli, "no output was given; use -o FILE or --out-dir DIR");

    Planner planner = {
        cli, batch, out_dir, items, {.slots = hash_make(cli->arena, cli->inputs.count)}};
    ExitStatus worst = STATUS_DONE;
    for (uint32_t i = 0; i < cli->inputs.count && worst != STATUS_WRONG_CALL; i++) {
        const char *input = cli->inputs.data[i];
        ExitStatus status;
        if (is_standard_stream(input) && out_dir)
            status = cli_wrong_call(cli, "standard input has no name to keep; use -o FILE");
        else if (!is_standard_stream(input) && file_kind(cli->arena, input) == FILE_FOLDER)
            status = add_folder(&planner, input);
        else
            status = add_file(&planner, input, path_name(input));
        worst = MAX(worst, status);
    }
    return worst;
}
