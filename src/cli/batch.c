/* Running one job on many files. */
#include "cli/frame.h"

typedef struct BatchRun {
    const Batch *batch;
    const ModuleFormat *format;
    BatchItemVec items;
    bool makes_folders;
    bool *was_refused; /* NULL if there are several items */
} BatchRun;

static bool write_output(const BatchRun *run, Log *log, const Output *output)
{
    const char *path = output->path;
    Arena *arena = log->text.arena;
    FileError error = run->makes_folders ? folder_make(arena, path_folder(arena, path)) : NULL;
    if (error)
        log_error(log, path, "cannot make its folder: %s", error);
    return !error && io_write(log, path, output->data, output->size);
}

static ExitStatus run_item(void *user, uint32_t index, spk_context *context, Log *log)
{
    const BatchRun *run = user;
    const BatchItem *item = &run->items.data[index];
    spk_input input = item->contents;
    spk_buffer output = {0};
    ExitStatus status = STATUS_FAILED;
    if (input.data || io_read(log, item->input, &input)) {
        status = cli_status(run->batch->run(context, &input, &output, run->batch->user));
        if (run->was_refused)
            *run->was_refused = status == STATUS_FAILED;
    }

    /* A job that fails leaves no output, unless that is its report of the failure. */
    if ((status == STATUS_DONE || output.size) && item->output) {
        Output file = module_format_output(log->text.arena, run->format, item->output, &output);
        if (!is_standard_stream(item->output))
            status = write_output(run, log, &file) ? status : STATUS_FAILED;
        else if (file.size)
            text_append(&log->output, file.data, file.size);
    }
    spk_buffer_free(context, &output);
    return status;
}

static bool check_specs(Cli *cli, const BatchItemVec *items)
{
    SpecSearch search = spec_search_start(cli);
    for (uint32_t i = 0; i < items->count && search.missing.count; i++) {
        BatchItem *item = &items->data[i];
        if (!is_standard_stream(item->input) && file_kind(cli->arena, item->input) != FILE_SPECIAL)
            spec_search_file(&search, item->input);
        else if (io_read(&(Log){.text = {.arena = cli->arena}}, item->input, &item->contents))
            spec_search_input(&search, &item->contents);
        else
            return false;
    }
    return spec_search_finish(cli, &search, NULL);
}

ExitStatus cli_run_batch(Cli *cli, const Batch *batch)
{
    BatchRun run = {
        .batch = batch, .format = &cli->format, .makes_folders = cli_has(cli, "--out-dir")};
    ExitStatus planned = batch_plan(cli, batch, &run.items);
    if (planned == STATUS_WRONG_CALL || !run.items.count)
        return planned;
    if (cli->recipe && !check_specs(cli, &run.items))
        return STATUS_FAILED;

    const char *out_dir = cli_text(cli, "--out-dir");
    FileError error = out_dir ? folder_make(cli->arena, out_dir) : NULL;
    if (error)
        return cli_error(cli, out_dir, "cannot make the folder: %s", error);
    vec_foreach(const BatchItem, item, &run.items) {
        cli_depend(cli, item->input);
        if (item->output)
            vec_push(cli->arena, &cli->files_written, item->output);
    }
    if (run.items.count == 1)
        run.was_refused = &cli->only_input_was_bad;
    ExitStatus status = queue_run(cli, &(Tasks){run.items.count, "files", run_item, &run});
    return MAX(planned, status);
}
