/* Removes the functions that no entry point or export reaches. */
#include "analysis/calls.h"
#include "edit/debug_info.h"
#include "passes/pass.h"

Changes pass_dead_functions(Pass *pass)
{
    Module *m = pass->m;
    CallGraph graph = calls_build(m, pass->scratch);
    BitSet live = calls_live_functions(m, &graph, pass->scratch);
    Changes changes = 0;
    ir_foreach_function(m, function) {
        if (!bitset_has(&live, function)) {
            ir_erase(m, function);
            changes = CHANGED_USES;
        }
    }
    if (changes)
        debug_forget_erased(m);
    return changes;
}
