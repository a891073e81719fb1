/* What functions have, themselves or through their calls, for items that the caller numbers.
 *
 * Each function gets a list of items and callees. If functions are listed callees first, a callee's
 * short list is copied into its caller's, so that many entry points over one large call tree do not
 * each walk all of it. */
#ifndef SPVKIT_ANALYSIS_REACH_H
#define SPVKIT_ANALYSIS_REACH_H

#include "ir/module.h"

typedef struct CallReach {
    Arena *arena;
    IndexMap lists; /* from a function to its place in `pool` */
    WordVec pool;   /* for each function a count, then that many entries */
    uint32_t start; /* of the list that is being made */
    BitSet seen;    /* the entries of that list, or of a search */
    WordVec work;
} CallReach;

CallReach reach_make(const Module *m, Arena *arena);

/* These add to one function's list, until that is ended. Items are below 2^31. */
void reach_add_item(CallReach *reach, uint32_t item);
void reach_add_callee(CallReach *reach, Id callee);
void reach_end_function(CallReach *reach, Id function);

/* Appends, once each, the items of these functions and of all that they reach. */
void reach_collect(CallReach *reach, const Id *functions, uint32_t count, WordVec *items);

#endif
