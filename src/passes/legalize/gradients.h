/* Sampling that does not need its neighbours to run it too. */
#ifndef SPVKIT_PASSES_LEGALIZE_GRADIENTS_H
#define SPVKIT_PASSES_LEGALIZE_GRADIENTS_H

#include "ir/ir.h"

/* Gives a sample with an implicit level of detail the gradients that select that level, and takes
 * them just before it. Any other instruction is left alone. */
void make_gradients_explicit(Module *m, Id id);

#endif
