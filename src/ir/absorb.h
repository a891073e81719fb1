/* Moving one module into another. */
#ifndef SPVKIT_IR_ABSORB_H
#define SPVKIT_IR_ABSORB_H

#include "ir/module.h"

/* Appends each section of `source` to that of `m`, with its names, decorations and locations. The
 * instructions keep their order and get the next ids of `m`. Nothing is merged, so the caller must
 * remove what may not stand twice. `source` must hold no unknown words, and is of no use after. */
void ir_absorb(Module *m, Module *source);

#endif
