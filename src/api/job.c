#include "api/job.h"

spk_status job_run(Context *context, void (*body)(Context *, void *), void *argument,
                   spk_buffer *output)
{
    if (output)
        *output = (spk_buffer){0};
    /* A job started from a callback would free the memory of the one that is running. */
    if (!context || context->escape)
        return SPK_INVALID_ARGUMENT;

    context->error_count = context->module_count = 0;
    uint32_t flags = context->flags; /* a job may change them for a while, and fail meanwhile */
    spk_status status = context_try(context, body, argument);
    context->flags = flags;
    if (status == SPK_OK && context->error_count)
        status = SPK_INVALID_INPUT;
    if (status != SPK_OK)
        spk_buffer_free(context, output);

    context->input_name = NULL;
    arena_reset(&context->scratch);
    arena_reset(&context->arena);
    return status;
}

void job_require(Context *context, const void *argument, const char *name)
{
    if (!argument)
        fail(context, SPK_INVALID_ARGUMENT, "the argument '%s' is NULL", name);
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
