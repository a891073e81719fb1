#include "base/context.h"

spk_status context_try(Context *context, void (*body)(Context *, void *), void *argument)
{
    jmp_buf escape;
    jmp_buf *const outer = context->escape;
    context->escape = &escape;
    if (setjmp(escape)) {
        context->escape = outer;
        return context->failure;
    }
    body(context, argument);
    context->escape = outer;
    return SPK_OK;
}

spk_status context_try_quietly(Context *context, void (*body)(Context *, void *), void *argument)
{
    const Context saved = *context;
    context->on_diagnostic = NULL;
    spk_status status = context_try(context, body, argument);
    context->on_diagnostic = saved.on_diagnostic;
    context->error_count = saved.error_count;
    context->input_name = saved.input_name;
    context->flags = saved.flags;
    context->target = saved.target;
    if (status == SPK_OUT_OF_MEMORY)
        fail_out_of_memory(context);
    return status;
}

void *context_allocate(Context *context, size_t size)
{
    void *memory = context->allocator.allocate(context->allocator.user, size);
    if (!memory)
        fail_out_of_memory(context);
    return memory;
}

void report_diagnostic(Context *context, spk_diagnostic diagnostic)
{
    if (diagnostic.severity == SPK_WARNING && context->flags & SPK_WARNINGS_AS_ERRORS)
        diagnostic.severity = SPK_ERROR;
    if (diagnostic.severity == SPK_ERROR)
        context->error_count++;
    if (!diagnostic.input)
        diagnostic.input = context->input_name;
    if (context->on_diagnostic)
        context->on_diagnostic(context->diagnostic_user, &diagnostic);
}

PRINTF_LIKE(3, 0)
static void report_formatted(Context *context, spk_diagnostic diagnostic, const char *format,
                             va_list arguments)
{
    Text message = {.arena = &context->arena};
    text_vprintf(&message, format, arguments);
    diagnostic.message = text_string(&message);
    report_diagnostic(context, diagnostic);
}

void report(Context *context, spk_severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_formatted(context, (spk_diagnostic){.severity = severity}, format, arguments);
    va_end(arguments);
}

void report_text(Context *context, const Text *text)
{
    if (context->on_text && text->size)
        context->on_text(context->text_user, text->data, text->size);
}

void fail(Context *context, spk_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_formatted(context, (spk_diagnostic){.severity = SPK_ERROR}, format, arguments);
    va_end(arguments);
    fail_reported(context, status);
}

void fail_at_word(Context *context, size_t offset, const char *format, ...)
{
    spk_diagnostic diagnostic = {.severity = SPK_ERROR, .word_offset = (uint32_t)offset};
    va_list arguments;
    va_start(arguments, format);
    report_formatted(context, diagnostic, format, arguments);
    va_end(arguments);
    fail_reported(context, SPK_INVALID_INPUT);
}

void fail_reported(Context *context, spk_status status)
{
    context->failure = status;
    longjmp(*context->escape, 1);
}

void fail_out_of_memory(Context *context)
{
    report_diagnostic(context, (spk_diagnostic){.severity = SPK_ERROR, .message = "out of memory"});
    fail_reported(context, SPK_OUT_OF_MEMORY);
}
