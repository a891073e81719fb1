/* Mending faults that spirv-val lets through, and that can mean only one thing. */
#ifndef SPVKIT_EDIT_REPAIR_H
#define SPVKIT_EDIT_REPAIR_H

#include "ir/ir.h"

/* For a module as it was read, before validation. Each repair gives a warning. */
void repair_module(Module *m);

#endif
