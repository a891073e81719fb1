/* Making it safe to add exits to loops. */
#ifndef SPVKIT_TRANSFORM_DEMOTE_H
#define SPVKIT_TRANSFORM_DEMOTE_H

#include "analysis/cfg.h"

/* A value that is made in a loop and used after it stops dominating its uses when the loop gains an
 * exit. This passes each such value through a variable, for the loops whose headers are flagged;
 * promoting the variables afterwards makes the phis. Pointers and handles are recomputed instead.
 */
void demote_values_leaving_loops(Module *m, const Cfg *cfg, const bool *flagged, Arena *arena);

/* Whether a valid module can keep values of this type in a Function variable. */
bool demote_allows_type(const Module *m, Id type);

/* For each block, whether it heads a loop that a value leaves which can neither be kept in a
 * variable nor be computed again, such as an image that a call returned. */
bool *demote_find_stuck_loops(const Cfg *cfg, Arena *arena);

#endif
