/* Gives a function with arbitrary reducible control flow the structure that shaders need. */
#ifndef SPVKIT_JOBS_DXIL_STRUCTURE_STRUCTURIZE_H
#define SPVKIT_JOBS_DXIL_STRUCTURE_STRUCTURIZE_H

#include "ir/module.h"

/* What the source asked of a block's branch. */
enum {
    BRANCH_FLATTEN = SelectionControlFlattenMask,
    BRANCH_DONT_FLATTEN = SelectionControlDontFlattenMask,
    BRANCH_DONT_UNROLL = 1 << 16 /* of the loop that it goes back to */
};

typedef struct FlowFacts {
    IndexMap hints; /* from labels to the flags above */

    /* From each variable that stands for a phi to the label of the one block that loads it. Each
     * predecessor of that block stores it. */
    IndexMap phi_homes;
} FlowFacts;

/* The entry block ends in OpBranch, and nothing branches to it. The function has no phis and no
 * merge instructions, and no pointer or handle that an instruction other than OpVariable makes is
 * used in another block. The result keeps some values in new local variables. False if the
 * graph is not reducible. */
bool structurize(Module *m, Id function, const FlowFacts *facts);

#endif
