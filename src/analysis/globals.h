/* The global variables that a function statically uses, itself or through calls. A snapshot,
 * which stays true if variables are replaced by others. */
#ifndef SPVKIT_ANALYSIS_GLOBALS_H
#define SPVKIT_ANALYSIS_GLOBALS_H

#include "analysis/reach.h"

typedef struct GlobalUses {
    const Module *m;
    Arena *arena;
    CallReach reach;

    /* Of the search in hand. */
    BitSet seen;
    IdVec functions, globals, found;
} GlobalUses;

GlobalUses global_uses_build(const Module *m, Arena *arena);

/* Appends, once each, the variables that the roots reach. A root is a function or a global. An
 * operand of debug information inside a function counts, as it does for an entry point's list. */
void global_uses_reach(GlobalUses *uses, const Id *roots, uint32_t root_count, IdVec *variables);

#endif
