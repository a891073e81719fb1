/* Quick tests that spare a pass its set-up. On a small shader that is most of what it would cost.
 */
#ifndef SPVKIT_PASSES_APPLIES_H
#define SPVKIT_PASSES_APPLIES_H

#include "ir/function.h"

static inline bool has_locals(const Module *m, Id function)
{
    Id id = ir_first(m, ir_entry_block(m, function));
    while (ir_is_debug_info(m, ir_inst(m, id)))
        id = ir_next(m, id);
    return op_is_variable(ir_op(m, id));
}

static inline bool has_branches(const Module *m, Id function)
{
    return !ir_has_one_block(m, function);
}

static inline bool any_function(const Module *m, bool (*test)(const Module *, Id function))
{
    ir_foreach_editable(m, function)
        if (test(m, function))
            return true;
    return false;
}

#endif
