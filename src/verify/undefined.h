/* Finding out which results rest on values that a program leaves undefined. */
#ifndef SPVKIT_VERIFY_UNDEFINED_H
#define SPVKIT_VERIFY_UNDEFINED_H

#include "support/context.h"
#include "verify/workload.h"

/* Replaces a program's code by code in which undefined values and variables without an initializer
 * are all zero, or with `nonzero` all something else. False if there were none. */
bool program_define_all(Context *context, Program *program, bool nonzero);

#endif
