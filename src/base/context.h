/* The state of one thread's jobs: memory, settings, diagnostics and the way out on failure.
 *
 * All of a job's memory is in the context's arenas, so `fail` can leave from any depth with a
 * longjmp and leak nothing. Code that holds anything else, or that has foreign frames below it
 * (a plugin's), runs the fallible part through `context_try`. */
#ifndef SPVKIT_BASE_CONTEXT_H
#define SPVKIT_BASE_CONTEXT_H

#include <setjmp.h>

#include "base/text.h"
#include "spvkit/validate.h"

typedef struct spk_context Context;

/* What the caller set. A job may change the context's own copies, and need not put them back. */
typedef struct Chosen {
    uint32_t flags;
    const struct Target *target;
    spk_diagnostic_callback on_diagnostic;
    void *diagnostic_user;
} Chosen;

enum {
    LIMIT_KINDS = SPK_MAX_ID_BOUND + 1,
    DESCRIPTOR_KINDS = SPK_DESCRIPTOR_TENSOR + 1
};

typedef struct DescriptorLayout {
    uint32_t size, alignment;
} DescriptorLayout;

struct spk_context {
    spk_allocator allocator;
    Arena arena;   /* lives until the job ends: modules and results */
    Arena scratch; /* for the work of one step, between arena_mark and arena_release */

    uint32_t flags; /* SPK_SKIP_VALIDATION and the like */
    const struct Target *target;
    uint32_t limits[LIMIT_KINDS];
    DescriptorLayout descriptor_layouts[DESCRIPTOR_KINDS];
    spk_diagnostic_callback on_diagnostic;
    void *diagnostic_user;
    spk_text_callback on_text;
    void *text_user;
    Chosen chosen;

    const char *input_name;             /* what diagnostics are about, unless they say */
    uint32_t error_count, module_count; /* in this job */
    jmp_buf *escape;                    /* NULL between jobs */
    spk_status failure;
};

/* Runs `body`, and returns the status that it failed with or SPK_OK. Calls may nest. */
spk_status context_try(Context *context, void (*body)(Context *, void *), void *argument);

/* The same for a question whose failure is an answer: nothing is reported or counted, and the
 * target and flags are restored. Running out of memory still fails the job. */
spk_status context_try_quietly(Context *context, void (*body)(Context *, void *), void *argument);

/* Memory that outlives the job, from the caller's allocator. Never NULL. */
void *context_allocate(Context *context, size_t size);

/* Hands a diagnostic to the caller. Errors are counted, and make the job fail when it ends. */
void report_diagnostic(Context *context, spk_diagnostic diagnostic);
void report(Context *context, spk_severity severity, const char *format, ...) PRINTF_LIKE(3, 4);

/* Hands dumps and reports to the caller. */
void report_text(Context *context, const Text *text);

/* Reports an error and leaves the innermost context_try. */
NORETURN void fail(Context *context, spk_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same with SPK_INVALID_INPUT, for the instruction at this word of a binary input. */
NORETURN void fail_at_word(Context *context, size_t offset, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Leaves the innermost context_try, after errors that were already reported. */
NORETURN void fail_reported(Context *context, spk_status status);

NORETURN void fail_out_of_memory(Context *context);

/* Whether to validate after each pass, and to read back what is written. */
static inline bool context_checks_each_step(const Context *context)
{
#ifdef SPVKIT_DEBUG_CHECKS
    if (!(context->flags & SPK_SKIP_VALIDATION))
        return true;
#endif
    return (context->flags & SPK_VALIDATE_AFTER_ALL) != 0;
}

#endif
