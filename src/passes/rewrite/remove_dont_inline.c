/* Lets a later --inline take the functions that asked not to be. */
#include "passes/pass.h"

Changes pass_remove_dont_inline(Pass *pass)
{
    Module *m = pass->m;
    Changes changes = 0;
    ir_foreach_editable(m, function) {
        uint32_t *control = &ir_as_function(m, function)->control;
        if (*control & FunctionControlDontInlineMask) {
            *control &= ~(uint32_t)FunctionControlDontInlineMask;
            changes = CHANGED_OTHER;
        }
    }
    return changes;
}
