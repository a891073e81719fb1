/* Running many tasks on several threads.
 *
 * Each thread takes the next task and holds what that prints. It is passed on in the order of the
 * tasks, so both streams read the same at any -j. */
#include "cli/frame.h"
#include "os/clock.h"
#include "os/thread.h"

enum {
    PROGRESS_INTERVAL = 100 * 1000 * 1000 /* nanoseconds */
};

typedef struct Queue {
    Cli *cli;
    const Tasks *tasks;
    bool shows_progress;

    Mutex mutex;  /* guards the rest */
    Arena *held;  /* the texts of `printed` */
    Log *printed; /* of each task; held once it is done, until those before it are too */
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
    text_printf(&line, "\r%u of %u %s", queue->done_count, queue->tasks->count, queue->tasks->noun);
    write_error_stream(&line);
    queue->progress_width = line.size - 1;
    queue->progress_time = now;
}

static void print_task(Queue *queue, Arena *arena, const Log *printed)
{
    if (printed->text.size || printed->output.size)
        clear_progress(queue, arena);
    write_error_stream(&printed->text);
    Log log = {.text = {.arena = arena}};
    if (!io_write(&log, "-", printed->output.data, printed->output.size)) {
        queue->status = MAX(queue->status, STATUS_FAILED);
        queue->next_to_run = queue->tasks->count;
    }
}

static Text hold(Queue *queue, const Text *text)
{
    char *copy = text->size ? arena_copy(queue->held, text->data, text->size) : NULL;
    return (Text){.data = copy, .size = text->size};
}

static void finish_task(Queue *queue, Arena *arena, uint32_t index, ExitStatus status,
                        const Log *printed)
{
    mutex_lock(&queue->mutex);
    queue->done_count++;
    queue->failed_count += status != STATUS_DONE;
    queue->status = MAX(queue->status, status);
    if (index == queue->next_to_print) {
        print_task(queue, arena, printed);
        while (++queue->next_to_print < queue->tasks->count &&
               queue->printed[queue->next_to_print].held)
            print_task(queue, arena, &queue->printed[queue->next_to_print]);
    } else {
        queue->printed[index] =
            (Log){hold(queue, &printed->text), true, hold(queue, &printed->output)};
    }
    if (queue->next_to_print == queue->done_count)
        arena_reset(queue->held);
    if (queue->shows_progress)
        show_progress(queue, arena);
    mutex_unlock(&queue->mutex);
}

static bool take_task(Queue *queue, uint32_t *index)
{
    mutex_lock(&queue->mutex);
    *index = queue->next_to_run;
    bool found = *index < queue->tasks->count;
    queue->next_to_run += found;
    mutex_unlock(&queue->mutex);
    return found;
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
    for (uint32_t index; take_task(queue, &index); arena_reset(arena)) {
        log = (Log){{.arena = arena}, .held = queue->tasks->count > 1, .output = {.arena = arena}};
        ExitStatus status = queue->tasks->run(queue->tasks->user, index, context, &log);
        finish_task(queue, arena, index, status, &log);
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

ExitStatus queue_run(Cli *cli, const Tasks *tasks)
{
    uint32_t count = tasks->count, thread_count = cli_number(cli, "-j");
    if (!count)
        return STATUS_DONE;
    if (!thread_count)
        thread_count = count > 1 ? thread_core_count() : 1;
    Queue queue = {.cli = cli,
                   .tasks = tasks,
                   .shows_progress = count > 1 && stream_is_terminal(STREAM_ERROR),
                   .printed = arena_zeroed(cli->arena, Log, count),
                   .held = memory_create()};
    mutex_init(&queue.mutex);
    run_threads(&queue, MIN(thread_count, count));
    mutex_destroy(&queue.mutex);
    memory_destroy(queue.held);

    clear_progress(&queue, cli->arena);
    if (!queue.done_count)
        return cli_error(cli, NULL, "out of memory");
    if (count > 1 && queue.failed_count)
        cli_error(cli, NULL, "%u of %u %s failed", queue.failed_count, count, tasks->noun);
    return queue.status;
}
