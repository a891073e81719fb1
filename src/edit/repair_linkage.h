/* Mending what compilers get wrong in a library, as it is loaded. */
#ifndef SPVKIT_EDIT_REPAIR_LINKAGE_H
#define SPVKIT_EDIT_REPAIR_LINKAGE_H

#include "ir/module.h"

/* Removes each repeat of a LinkageAttributes with a warning; two that disagree fail the job. The
 * module need not have been validated. */
void repair_linkage(Module *m);

#endif
