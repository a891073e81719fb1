/* Gathers whose four offsets are not constants. */
#ifndef SPVKIT_PASSES_LEGALIZE_SPLIT_GATHERS_H
#define SPVKIT_PASSES_LEGALIZE_SPLIT_GATHERS_H

#include "ir/module.h"

bool gather_needs_splitting(const Module *m, const Inst *inst);

/* Replaces such a gather by four with one offset each. */
void gather_split(Module *m, Id id);

#endif
