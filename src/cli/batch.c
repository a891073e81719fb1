/* Running one job on many files, on several threads.
 *
 * Each thread takes the next file and holds what the job prints. That is passed on in the order of
 * the inputs, so both streams read the same at any -j. */
#include "cli/frame.h"
#include "support/clock.h"
#include "support/thread.h"

enum {
    MOST_THREADS = 1024,
    PROGRESS_INTERVAL = 100 * 1000 * 1000 /* nanoseconds */
};

/* What an item printed, kept until those before it are done. */
typedef struct Printed {
    bool is_done;
    Text log, output;
} Printed;

typedef struct Queue {
    Cli *cli;
    const Batch *batch;
    BatchItemVec items;
    bool makes_folders, shows_progress;

    Mutex mutex; /* guards the rest */
    Arena *held; /* the texts of `printed` */
    Printed *printed;
    uint32_t next_to_run, next_to_print, done_count, failed_count;
    ExitStatus status;
    uint64_t progress_time;
    size_t progress_width; /* of the line that is showing */
} Queue;

static void write_error_stream(const Text *text)
{
    stream_write(STREAM_ERROR, text->data, text->size);
}

static void clear_progress(Queue *queue, Arena *arena)
{
    if (!queue->progress_width)
        return;
    Text line = {.arena = arena};
    text_printf(&line, "\r%*s\r", (int)queue->progress_width, "");
    write_error_stream(&line);
    queue->progress_width = 0;
}

static void show_progress(Queue *queue, Arena *arena)
{
    uint64_t now = clock_wall();
    if (queue->progress_width && now - queue->progress_time < PROGRESS_INTERVAL)
        return;
    Text line = {.arena = arena};
    text_printf(&line, "\r%u of %u files", queue->done_count, queue->items.count);
    write_error_stream(&line);
    queue->progress_width = line.size - 1;
    queue->progress_time = now;
}

static void print_item(Queue *queue, Arena *arena, const Printed *printed)
{
    if (printed->log.size || printed->output.size)
        clear_progress(queue, arena);
    write_error_stream(&printed->log);
    Log log = {.text = {.arena = arena}};
    if (!io_write(&log, "-", printed->output.data, printed->output.size)) {
        queue->status = MAX(queue->status, STATUS_FAILED);
        queue->next_to_run = queue->items.count;
    }
}

static Text hold(Queue *queue, const Text *text)
{
    char *copy = text->size ? arena_copy(queue->held, text->data, text->size) : NULL;
    return (Text){.data = copy, .size = text->size};
}

static void finish_item(Queue *queue, Arena *arena, uint32_t index, ExitStatus status,
                        const Printed *printed)
{
    mutex_lock(&queue->mutex);
    queue->done_count++;
    queue->failed_count += status != STATUS_DONE;
    queue->status = MAX(queue->status, status);
    if (index == queue->next_to_print) {
        print_item(queue, arena, printed);
        while (++queue->next_to_print < queue->items.count &&
               queue->printed[queue->next_to_print].is_done)
            print_item(queue, arena, &queue->printed[queue->next_to_print]);
    } else {
        queue->printed[index] =
            (Printed){true, hold(queue, &printed->log), hold(queue, &printed->output)};
    }
    if (queue->next_to_print == queue->done_count)
        arena_reset(queue->held);
    if (queue->shows_progress)
        show_progress(queue, arena);
    mutex_unlock(&queue->mutex);
}

static bool take_item(Queue *queue, uint32_t *index)
{
    mutex_lock(&queue->mutex);
    *index = queue->next_to_run;
    bool found = *index < queue->items.count;
    queue->next_to_run += found;
    mutex_unlock(&queue->mutex);
    return found;
}

static bool write_output(const Queue *queue, Log *log, const char *path, const spk_buffer *output)
{
    Arena *arena = log->text.arena;
    FileError error = queue->makes_folders ? folder_make(arena, path_folder(arena, path)) : NULL;
    if (error)
        log_error(log, path, "cannot make its folder: %s", error);
    return !error && io_write(log, path, output->data, output->size);
}

static void run_item(Queue *queue, spk_context *context, Log *log, uint32_t index)
{
    const BatchItem *item = &queue->items.data[index];
    spk_input input;
    spk_buffer output = {0};
    ExitStatus status = STATUS_FAILED;
    if (io_read(log, item->input, &input))
        status = cli_status(queue->batch->run(context, &input, &output, queue->batch->user));

    Printed printed = {.is_done = true};
    /* A job that fails leaves no output, unless that is its report of the failure. */
    if ((status == STATUS_DONE || output.size) && item->output) {
        if (is_standard_stream(item->output))
            printed.output = (Text){.data = output.data, .size = output.size};
        else if (!write_output(queue, log, item->output, &output))
            status = STATUS_FAILED;
    }
    printed.log = log->text;
    finish_item(queue, log->text.arena, index, status, &printed);
    spk_buffer_free(context, &output);
}

static void work(void *argument)
{
    Queue *queue = argument;
    spk_context *context = spk_context_create(NULL);
    if (!context)
        return;
    Arena *arena = memory_create();
    Log log;
    log_attach(&log, context);
    options_configure(queue->cli, context);
    for (uint32_t index; take_item(queue, &index); arena_reset(arena)) {
        log = (Log){.text = {.arena = arena}, .held = queue->items.count > 1};
        run_item(queue, context, &log, index);
    }
    memory_destroy(arena);
    spk_context_destroy(context);
}

static void run_threads(Queue *queue, uint32_t thread_count)
{
    Thread *threads = arena_array(queue->cli->arena, Thread, thread_count);
    uint32_t started = 0;
    while (started + 1 < thread_count && thread_start(&threads[started], work, queue))
        started++;
    work(queue);
    while (started)
        thread_join(&threads[--started]);
}

ExitStatus cli_run_batch(Cli *cli, const Batch *batch)
{
    uint64_t thread_count = 0;
    if (!cli_number(cli, "-j", 0, MOST_THREADS, &thread_count))
        return STATUS_WRONG_CALL;
    Queue queue = {.cli = cli, .batch = batch, .makes_folders = cli_has(cli, "--out-dir")};
    queue.status = batch_plan(cli, batch, &queue.items);
    uint32_t count = queue.items.count;
    if (queue.status == STATUS_WRONG_CALL || !count)
        return queue.status;

    const char *out_dir = cli_value(cli, "--out-dir");
    FileError error = out_dir ? folder_make(cli->arena, out_dir) : NULL;
    if (error)
        return cli_error(cli, out_dir, "cannot make the folder: %s", error);
    vec_foreach(const BatchItem, item, &queue.items) {
        cli_depend(cli, item->input);
        if (item->output)
            vec_push(cli->arena, &cli->files_written, item->output);
    }

    if (!thread_count)
        thread_count = count > 1 ? thread_core_count() : 1;
    queue.shows_progress = count > 1 && stream_is_terminal(STREAM_ERROR);
    queue.printed = arena_zeroed(cli->arena, Printed, count);
    queue.held = memory_create();
    mutex_init(&queue.mutex);
    run_threads(&queue, (uint32_t)MIN(thread_count, count));
    mutex_destroy(&queue.mutex);
    memory_destroy(queue.held);

    clear_progress(&queue, cli->arena);
    if (!queue.done_count)
        return cli_error(cli, NULL, "out of memory");
    if (count > 1 && queue.failed_count)
        cli_error(cli, NULL, "%u of %u files failed", queue.failed_count, count);
    return queue.status;
}
