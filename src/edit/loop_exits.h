/* Making it safe to add exits to loops. */
#ifndef SPVKIT_EDIT_LOOP_EXITS_H
#define SPVKIT_EDIT_LOOP_EXITS_H

#include "analysis/cfg.h"

/* A value that is made in a loop and used after it stops dominating its uses when the loop gains an
 * exit. For the loops whose headers are flagged, this passes each such value through a phi in the
 * merge block. Pointers and handles are computed again instead. */
void loops_close(Module *m, const Cfg *cfg, const bool *flagged, Arena *arena);

/* Whether a valid module can have phis and Function variables of this type. */
bool loops_can_pass_type(const Module *m, Id type);

/* For each block, whether it heads a loop that a value leaves which can neither be in a phi nor be
 * computed again, such as an image that a call returned, or that has both very many returns and
 * very many values that leave. */
bool *loops_find_unclosable(const Cfg *cfg, Arena *arena);

#endif
