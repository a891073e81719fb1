/* Giving a function one way out. */
#ifndef SPVKIT_TRANSFORM_RETURNS_H
#define SPVKIT_TRANSFORM_RETURNS_H

#include "transform/promote.h"

/* Leaves the function pruned, with at most one return, and that outside all constructs. Returns
 * whether it changed. */
bool merge_returns(Promoter *promoter, Id function, Arena *arena);

#endif
