/* What a pass is given and what it gives back. passes.def lists the passes.
 *
 * A pass gets a module that meets VALIDATE_ESSENTIALS, with operands resolved and decoration groups
 * flattened, and leaves it so. It edits only functions that are ir_is_editable, keeps what
 * ir_is_pinned, and decides nothing on account of debug information. */
#ifndef SPVKIT_PASSES_PASS_H
#define SPVKIT_PASSES_PASS_H

#include "base/options.h"
#include "edit/builder.h"
#include "edit/entry_lists.h"
#include "edit/unroll.h"
#include "ir/ir.h"

typedef struct Pass {
    Module *m;
    Arena *scratch; /* released when the pass returns */
    PassSettings settings;
    const Value
        *value; /* what followed '=' in its flag, parsed by the type that passes.def names */
    Growth *growth;
    bool ssa_follows; /* so its work may as well be done on code that is about to be copied */
    bool bindings_move_later;   /* so those that are equal now need not stay so */
    bool takes_raw_hlsl;        /* the recipe does */
    uint32_t peeling_threshold; /* zero for the default */
} Pass;

/* What a pass did, by the work that it may have made for others. */
typedef enum Change {
    CHANGED_VALUES = 1 << 0,    /* there may be more to fold */
    CHANGED_VARIABLES = 1 << 1, /* a variable may now be split or promoted */
    CHANGED_BRANCHES = 1 << 2,  /* there may be blocks to merge or constructs to flatten */
    CHANGED_USES = 1 << 3,      /* something may have lost its last use */
    CHANGED_OTHER = 1 << 4,
    CHANGED_ALL = (1 << 5) - 1
} Change;

typedef uint32_t Changes; /* zero: the module is as it was */

#define PASS(function, flag, revisit_after, help) Changes function(Pass *pass);
#define PASS_WITH(function, flag, type, revisit_after, help)                                       \
    Changes function(Pass *pass);                                                                  \
    extern const ValueType type;
#include "edit/unroll.h"
#include "passes/passes.def"
#undef PASS
#undef PASS_WITH

/* Runs `step` on each editable function, releasing the scratch arena after each. Maps that were
 * made before must therefore not grow in that arena; ir_pass_map makes one that does not. */
Changes pass_each_function(Pass *pass, Changes (*step)(void *state, Id function), void *state);

#endif
