/* Mending the faults of type in DXC's raw output, which not even raw HLSL's rules allow. */
#ifndef SPVKIT_EDIT_REPAIR_HLSL_H
#define SPVKIT_EDIT_REPAIR_HLSL_H

#include "ir/ir.h"

/* For a module as it was read, before validation, so nothing in it is taken to be well formed. The
 * user cannot avoid these faults, so they give no warning. */
void repair_hlsl(Module *m);

#endif
