/* Replacing a loop by whole copies of it, which run one after another or as alternatives.
 *
 *     entry ─▶ [ an empty block ─▶ the loop ─▶ its merge block ] ─▶ after
 *
 * The part in brackets is what is copied. The caller may change the original's operands between
 * copies, and in the end gives `entry` a branch to them. */
#ifndef SPVKIT_EDIT_LOOP_COPIES_H
#define SPVKIT_EDIT_LOOP_COPIES_H

#include "edit/clone.h"

typedef struct LoopCopies {
    Cloner *cloner;
    Arena *arena;
    Cfg cfg;
    BlockIndex header, merge;
    Id entry, after;
    IdVec results;    /* the phis by which values leave the loop */
    WordVec *entries; /* for each of them, from the copies so far */
} LoopCopies;

/* `stuck` is from loops_find_unclosable. */
bool loop_can_be_copied(const Cfg *cfg, BlockIndex header, const bool *stuck);

/* Its instructions, debug information aside. */
uint64_t loop_instruction_count(const Cfg *cfg, BlockIndex header);

/* A new block, with a branch to `target`, for the edges to it from the blocks `first` up to `end`.
 * It takes over as the merge block of a header among those. */
Id loop_funnel(Module *m, const Cfg *cfg, BlockIndex target, BlockIndex first, BlockIndex end);

/* The function must be pruned. `cfg` is outdated afterwards. */
void loop_copies_begin(LoopCopies *copies, Cloner *cloner, const Cfg *cfg, BlockIndex header,
                       Arena *arena);

/* Fills the empty block `start` with a copy, whose values the cloner knows until the next. Returns
 * the block that leaves it for `after`, or zero if it has no way out. */
Id loop_copies_add(LoopCopies *copies, Id start);

/* Says that the newest copy, left by `exit`, is one whose values the code after the loop sees. */
void loop_copies_take_results(LoopCopies *copies, Id exit);

/* Erases the original, and prunes. */
void loop_copies_end(LoopCopies *copies);

#endif
