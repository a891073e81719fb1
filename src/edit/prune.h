/* Removing unreachable blocks.
 *
 * A pruned function has no unreachable block but the merge blocks and continue targets that its
 * headers must name. Those are stubs: a lone OpUnreachable, or a lone branch where the rules for
 * back edges need one. Passes work on pruned functions, so they never meet unreachable code. */
#ifndef SPVKIT_EDIT_PRUNE_H
#define SPVKIT_EDIT_PRUNE_H

#include "analysis/cfg.h"

/* The function's CFG, after pruning if that is needed; then `*pruned` is set. */
Cfg pruned_cfg(Module *m, Id function, bool *pruned);

/* To be called after changing branches. Prunes, puts the blocks in structured order, and gives each
 * phi one entry for each predecessor: those of lost edges go, and new edges bring OpUndef. */
Cfg prune_after_branch_changes(Module *m, Id function);

#endif
