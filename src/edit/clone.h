/* Copying code, with its names and decorations, and folding it on the way.
 *
 * Where substituted values decide a branch, only the arm that is taken is copied, and blocks that
 * then follow one another become one. So a loop's iteration or a function's body costs what is left
 * of it, not what it was. */
#ifndef SPVKIT_EDIT_CLONE_H
#define SPVKIT_EDIT_CLONE_H

#include "analysis/cfg.h"
#include "edit/builder.h"
#include "ir/ir.h"

typedef struct BlockCopy BlockCopy;

typedef struct Cloner {
    Builder at;
    IndexMap copies;
    IdVec originals; /* those that `copies` holds */

    /* For the function in hand, and the range of its blocks. */
    const Cfg *cfg;
    BlockCopy *blocks;
    BlockIndex first, end;
    IdVec late; /* copies whose operands may be made after them */
    bool decided_a_branch;
} Cloner;

Cloner cloner_make(Module *m);

/* The CFG must be that of a pruned function with resolved operands. */
void cloner_enter_function(Cloner *cloner, const Cfg *cfg, Arena *arena);

/* Forgets all copies and substitutions. */
void cloner_reset(Cloner *cloner);

/* Makes copies use `value` where the originals use `original`. */
void cloner_substitute(Cloner *cloner, Id original, Id value);

/* The copy of `id`, or `id` itself if it has none. */
static inline Id cloner_lookup(const Cloner *cloner, Id id)
{
    Id copy = map_get(&cloner->copies, id);
    return copy ? copy : id;
}

/* Copies the blocks from `first` up to `end`. The first goes into `start`, a block that lacks its
 * terminator; the others follow at the end of that block's function. If a branch was decided, that
 * function has to be pruned afterwards.
 *
 * If `first` is a loop header, this copies one iteration: its phis must have been substituted, and
 * the result is the block, without a terminator, that the back edge now leads to. It is zero if
 * that edge is never taken. */
Id clone_blocks(Cloner *cloner, BlockIndex first, BlockIndex end, Id start);

/* The block in the newest copy from which the edge from `from` to `to` leaves, or zero. */
Id cloner_edge(const Cloner *cloner, BlockIndex from, BlockIndex to);

#endif
