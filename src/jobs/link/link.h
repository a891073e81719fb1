/* Shader libraries and the linker. Errors are reported as they are found, and then fail the job. */
#ifndef SPVKIT_JOBS_LINK_LINK_H
#define SPVKIT_JOBS_LINK_LINK_H

#include "driver/plugin/services.h"
#include "spvkit/link.h"

void link_make_library(Module *m, const spk_library_options *options);
void link_list_symbols(const Module *m, Text *text);

/* Uses up `inputs`. The options' recipe is not run, but its preserve settings hold. `target`
 * is that of the finished program. */
Module *link_modules(Module **inputs, uint32_t count, const spk_link_options *options,
                     const Target *target);

/* Replaces each stub by its library's function. `m` must meet VALIDATE_ESSENTIALS, and the
 * libraries must have no entry points. They are used up. */
void link_inject(Module *m, const Injection *injections, uint32_t count);

#endif
