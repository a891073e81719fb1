/* Shader libraries and the linker. Errors are reported as they are found, and then fail the job. */
#ifndef SPVKIT_JOBS_LINK_LINK_H
#define SPVKIT_JOBS_LINK_LINK_H

#include "ir/module.h"
#include "spvkit/link.h"

void link_make_library(Module *m, const spk_library_options *options);
void link_list_symbols(const Module *m, Text *text);

/* Uses up `inputs`. The options' recipe is not run, but its preserve settings hold. `target`
 * is that of the finished program. */
Module *link_modules(Module **inputs, uint32_t count, const spk_link_options *options,
                     const Target *target);

#endif
