#include "passes/pass.h"

Changes pass_each_function(Pass *pass, Changes (*step)(void *state, Id function), void *state)
{
    Changes changes = 0;
    ir_foreach_function(pass->m, function) {
        if (!ir_is_editable(pass->m, function))
            continue;
        ArenaMark mark = arena_mark(pass->scratch);
        changes |= step(state, function);
        arena_release(pass->scratch, mark);
    }
    return changes;
}
