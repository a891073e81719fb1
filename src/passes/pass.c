#include "passes/pass.h"

Changes pass_each_function(Pass *pass, Changes (*step)(void *state, Id function), void *state)
{
    Changes changes = 0;
    ir_foreach_editable(pass->m, function) {
        ArenaMark mark = arena_mark(pass->scratch);
        changes |= step(state, function);
        arena_release(pass->scratch, mark);
    }
    return changes;
}
