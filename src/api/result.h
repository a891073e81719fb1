/* A tree of public structures that a job hands to its caller, in memory of its own. */
#ifndef SPVKIT_API_RESULT_H
#define SPVKIT_API_RESULT_H

#include "base/context.h"

/* Returns room for the root, zeroed. The caller destroys it if the job then fails. */
void *result_create(Context *context, size_t size);

/* For what the root points at. It serves during that job only. */
Arena *result_memory(void *root);

/* `root` may be NULL. */
void result_destroy(void *root);

#endif
