/* A callback may leave a job by an exception or a longjmp, or may wrongly start a second job, which
 * would free the memory of the first. Afterwards the context looks the same in all three cases.
 *
 * An exception ends the job as it passes. A longjmp gives no such chance, so the next call goes by
 * the stack: only one from below the job's own frames can come from a callback. */
#include "api/job.h"

/* This file is built with -fexceptions. The unwinder is weak, so that C programs need none. */
#ifdef __ELF__
__asm__(".weak _Unwind_Resume, __gcc_personality_v0");
#define ON_LEAVING(function) __attribute__((cleanup(function)))
#else
#define ON_LEAVING(function)
#endif

enum {
    STACK_GAP = 16 << 10 /* how much deeper than a job that was left the next may be called */
};

void job_end(Context *context)
{
    context->escape = NULL;
    context->flags = context->chosen.flags;
    context->target = context->chosen.target;
    context->on_diagnostic = context->chosen.on_diagnostic;
    context->diagnostic_user = context->chosen.diagnostic_user;
    context->input_name = NULL;
    arena_reset(&context->scratch);
    arena_reset(&context->arena);
}

static void end_if_left(Context *const *context)
{
    if ((*context)->escape)
        job_end(*context);
}

typedef struct Job {
    void (*body)(Context *, void *);
    void *argument;
    char gap[STACK_GAP]; /* never touched */
} Job;

static void start(Context *context, void *argument)
{
    const Job *job = argument;
    context->job_frame = FRAME_ADDRESS();
    context->error_count = context->module_count = 0;
    job_check_flags(context, context->flags, SPK_BINARY_INPUT);
    job->body(context, job->argument);
}

NOINLINE static spk_status run_below_gap(Context *context, void (*body)(Context *, void *),
                                         void *argument)
{
    Job job;
    job.body = body;
    job.argument = argument;
    return context_try(context, start, &job);
}

spk_status job_run(Context *context, void (*body)(Context *, void *), void *argument,
                   spk_buffer *output)
{
    if (output)
        *output = (spk_buffer){0};
    if (!context || (context->escape && FRAME_ADDRESS() < context->job_frame))
        return SPK_INVALID_ARGUMENT;

    Context *running ON_LEAVING(end_if_left) = context;
    end_if_left(&running);
    spk_status status = run_below_gap(context, body, argument);
    if (status == SPK_OK && context->error_count)
        status = SPK_INVALID_INPUT;
    if (status != SPK_OK)
        spk_buffer_free(context, output);
    job_end(context);
    return status;
}

void job_require(Context *context, const void *argument, const char *name)
{
    if (!argument)
        fail(context, SPK_INVALID_ARGUMENT, "the argument '%s' is NULL", name);
}

void job_require_strings(Context *context, const char *const *strings, size_t count,
                         const char *name)
{
    if (count)
        job_require(context, strings, name);
    for (size_t i = 0; i < count; i++)
        job_require(context, strings[i], name);
}

void job_options(Context *context, void *options, size_t size, const void *given)
{
    memset(options, 0, size);
    if (!given)
        return;
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size)
        fail(context, SPK_INVALID_ARGUMENT, "the options' 'size' is not set");
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            fail(context, SPK_INVALID_ARGUMENT, "an option is newer than this release of spvkit");
    memcpy(options, given, MIN(size, given_size));
}

void job_check_flags(Context *context, uint32_t flags, uint32_t highest_flag)
{
    if (flags >= highest_flag << 1)
        fail(context, SPK_INVALID_ARGUMENT,
             "the flags 0x%x include one that is newer than this release of spvkit", flags);
}

void job_output(Context *context, spk_buffer *output, const void *data, size_t size)
{
    char *copy = context_allocate(context, size + 1);
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    *output = (spk_buffer){copy, size};
}
