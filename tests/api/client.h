/* What the tests of the library interface share. */
#ifndef SPVKIT_TESTS_API_CLIENT_H
#define SPVKIT_TESTS_API_CLIENT_H

#include <stdbool.h>

#include "spvkit/plugin.h"
#include "spvkit/spvkit.h"

SPK_PLUGIN_ENTRY(bounds_check_plugin);
SPK_PLUGIN_ENTRY(perf_lint_plugin);

/* Assembly text: a compute shader that calls a function to store a power in a buffer. */
spk_input client_shader(void);

/* -O with bounds-check and perf-lint, which are linked in, and safe-pow, which is loaded. The
 * caller destroys `*recipe` whatever the status. */
spk_status client_recipe(spk_context *context, spk_recipe **recipe);

/* A diagnostic callback, whose `user` points at an unsigned. */
void count_errors(void *user, const spk_diagnostic *diagnostic);

bool buffers_equal(spk_buffer a, spk_buffer b);

#endif
