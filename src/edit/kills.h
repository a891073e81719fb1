/* A continue construct must reach its back edge, so a function that ends the invocation cannot be
 * inlined into one. This moves each such terminator into a function of its own, in the functions
 * that continue constructs call, so that the rest of them can be. */
#ifndef SPVKIT_EDIT_KILLS_H
#define SPVKIT_EDIT_KILLS_H

#include "ir/module.h"

/* Returns whether there was any. */
bool kills_wrap(Module *m, Arena *scratch);

#endif
