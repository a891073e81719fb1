/* --dead-code, for a caller that wants more to stay. */
#ifndef SPVKIT_PASSES_OPTIMIZE_DEAD_CODE_H
#define SPVKIT_PASSES_OPTIMIZE_DEAD_CODE_H

#include "passes/pass.h"

/* Each global among `kept` stays, and each other instruction there stays if its function does.
 * Those functions must be pruned. */
Changes dead_code_keeping(Pass *pass, const IdVec *kept);

#endif
