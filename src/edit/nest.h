/* Turning early exits into nesting: `if (c) leave; rest` becomes `if (c) {} else rest`. */
#ifndef SPVKIT_EDIT_NEST_H
#define SPVKIT_EDIT_NEST_H

#include "analysis/cfg.h"

typedef struct Exits {
    const Cfg *cfg;
    BlockIndex outer; /* the header of the construct that they leave; zero for the function */
    WordVec blocks;   /* those that leave it */
    bool *is_left;    /* for each block from `outer` on */
} Exits;

Exits exits_find(const Cfg *cfg, BlockIndex outer, WordVec blocks, Arena *arena);

/* Whether `b` is a header inside, whose construct one of them leaves too. */
static inline bool exits_leave(const Exits *exits, BlockIndex b)
{
    return exits->is_left[b - exits->outer];
}

/* A new block, with no terminator, for some of the edges to `target` to go through. It gets a copy
 * of each phi with all the entries; pruning then drops those that do not apply. */
Id exits_add_landing(Module *m, Id target);

/* Gives a landing those copies for one more target. */
void exits_copy_phis(Module *m, Id target, Id landing);

/* Whether they leave only selections, after each of which one path at most goes on. */
bool exits_can_nest(const Exits *exits);

/* The blocks must branch to `target` by now. Afterwards call prune_after_branch_changes. */
void exits_nest(Module *m, const Exits *exits, Id target, Arena *arena);

#endif
