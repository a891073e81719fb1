/* SSA construction: turning local variables into values. */
#ifndef SPVKIT_EDIT_PROMOTE_H
#define SPVKIT_EDIT_PROMOTE_H

#include "analysis/memory.h"

/* Lives as long as one pass, and serves for any number of functions. */
typedef struct Promoter {
    Module *m;
    MemoryFacts memory;
    PointerFlow flow; /* its roots are the variables */

    /* Also promote variables of handles and logical pointers that need phis. Those phis are not
     * valid: this is for legalization, which goes on to remove them. */
    bool any_type;

    /* Leave structs, arrays and matrices for later, when they have had the chance to be split. */
    bool spare_aggregates;

    Id oldest; /* the variables that were made before this one stay */
} Promoter;

Promoter promoter_make(Module *m);

/* Promotes each variable that is only loaded and stored, as a whole or at constant indices.
 * Returns whether the function changed. Works in `arena`, and leaves nothing there that lasts. */
bool promote_variables(Promoter *promoter, Id function, Arena *arena);

#endif
