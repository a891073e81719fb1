/* Giving a function one way out. */
#ifndef SPVKIT_EDIT_RETURNS_H
#define SPVKIT_EDIT_RETURNS_H

#include "edit/promote.h"

typedef enum ReturnMerge {
    RETURNS_WERE_ONE,
    RETURNS_CHANGED,   /* they were merged, or unreachable code was removed */
    RETURNS_STAY_APART /* the result, or a value from a loop that returns, cannot meet in a phi */
} ReturnMerge;

/* Leaves the function pruned, with at most one return, and that outside all constructs. With
 * `any_type` it does so even if that keeps a resource in a variable. */
ReturnMerge merge_returns(Promoter *promoter, Id function, bool any_type, Arena *arena);

#endif
