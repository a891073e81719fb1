/* Images and samplers must be loaded, and combined, in the block that consumes them. */
#ifndef SPVKIT_EDIT_HANDLES_H
#define SPVKIT_EDIT_HANDLES_H

#include "ir/module.h"

/* Repeats each handle in the blocks that use it, and erases those that this leaves unused. Returns
 * whether there was any. */
bool handles_localize(Module *m, Id function);

/* The same without erasing, for code whose ids someone still holds. */
void handles_repeat(Module *m, Id function);

/* The first, for all functions. */
bool handles_localize_all(Module *m);

#endif
