#include "api/job.h"

/* An exception from a callback ends the job as it passes, since this file is built with
 * -fexceptions. The unwinder is weak, so that C programs need none. */
#ifdef __ELF__
__asm__(".weak _Unwind_Resume, __gcc_personality_v0");
#define ENDS_ON_LEAVING __attribute__((cleanup(end_on_leaving)))

static void end_on_leaving(Context *const *context)
{
    if ((*context)->escape)
        job_end(*context);
}
#else
#define ENDS_ON_LEAVING
#endif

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

typedef struct Job {
    void (*body)(Context *, void *);
    void *argument;
} Job;

static void start(Context *context, void *argument)
{
    const Job *job = argument;
    context->error_count = context->module_count = 0;
    job_check_flags(context, context->flags, SPK_ALLOW_VULKAN_32_BIT_BITWISE);
    job->body(context, job->argument);
}

spk_status job_run(Context *context, void (*body)(Context *, void *), void *argument,
                   spk_buffer *output)
{
    if (output)
        *output = (spk_buffer){0};
    if (!context || context->escape) /* a second job would free the memory of the first */
        return SPK_INVALID_ARGUMENT;

    Context *running ENDS_ON_LEAVING = context;
    spk_status status = context_try(running, start, &(Job){body, argument});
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
