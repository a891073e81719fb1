/* What every public function does around its work. */
#ifndef SPVKIT_API_JOB_H
#define SPVKIT_API_JOB_H

#include "base/context.h"

/* Runs `body` as one job and frees the job's memory. The job fails if it reported any error. If
 * `output` is not NULL it is emptied first, and freed again on failure. */
spk_status job_run(Context *context, void (*body)(Context *, void *), void *argument,
                   spk_buffer *output);

/* Frees a job's memory and puts the caller's settings back. */
void job_end(Context *context);

/* Fails the job with SPK_INVALID_ARGUMENT if the argument called `name` is NULL. */
void job_require(Context *context, const void *argument, const char *name);
void job_require_strings(Context *context, const char *const *strings, size_t count,
                         const char *name);

/* Copies a caller's options, which start with their size and may be from another release. What they
 * lack is zero, as all is for NULL. Fails the job if they set what this release does not know. */
void job_options(Context *context, void *options, size_t size, const void *given);

/* A flag from a later release must not be silently ignored. */
void job_check_flags(Context *context, uint32_t flags, uint32_t highest_flag);

/* Copies a result into a buffer that the caller owns. */
void job_output(Context *context, spk_buffer *output, const void *data, size_t size);

#endif
