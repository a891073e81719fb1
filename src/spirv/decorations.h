/* What decorations and execution modes mean to passes, which the grammar does not say. One that is
 * not listed has every effect. */
#ifndef SPVKIT_SPIRV_DECORATIONS_H
#define SPVKIT_SPIRV_DECORATIONS_H

#include "spirv/grammar.h"

typedef enum DecorationEffect {
    DECORATION_KEEPS_ALIVE = 1 << 0,      /* the target does something even if nothing uses it */
    DECORATION_KEEPS_ACCESSES = 1 << 1,   /* each access to the target stays as it is */
    DECORATION_FOLLOWS_VALUE = 1 << 2,    /* what takes the target's place needs it too */
    DECORATION_COPIES_ARGUMENT = 1 << 3,  /* the parameter points at the callee's own copy */
    DECORATION_PROMISES = 1 << 4,         /* it holds only where the target stands, and may go */
    DECORATION_SETS_ROUNDING = 1 << 5,    /* it matters unless the result is exact */
    DECORATION_FORBIDS_EDITS = 1 << 6,    /* the target is not folded, moved, split or inlined */
    DECORATION_SHAPES_INTERFACE = 1 << 7, /* it says how a variable meets the next stage */
    DECORATION_WORST = (1 << 8) - 1
} DecorationEffect;

/* Some effects depend on the words that follow the kind. */
uint32_t decoration_effects(uint32_t kind, const uint32_t *values, uint32_t count);

typedef enum ModeEffect {
    MODE_SETS_FLOATS = 1 << 0,       /* analysis/float_freedom.h says how */
    MODE_FIXES_CONVERGENCE = 1 << 1, /* it defines which invocations run each block together */
    MODE_POISONS = 1 << 2,           /* an undefined result spoils all that is computed from it */
    MODE_WORST = (1 << 3) - 1
} ModeEffect;

uint32_t mode_effects(uint32_t mode);

#endif
