/* Adds the MaximallyReconvergesKHR mode to all entry points, or removes it from them. */
#include "passes/pass.h"

static const char EXTENSION[] = "SPV_KHR_maximal_reconvergence";

Changes pass_maximal_reconvergence(Pass *pass)
{
    Module *m = pass->m;
    bool adds = strcmp(pass->options, "add") == 0;
    BitSet has_mode = bitset_make(pass->scratch, m->id_count);
    ir_foreach(m, SECTION_EXECUTION_MODES, id) {
        if (ir_arg(m, id, 1) != ExecutionModeMaximallyReconvergesKHR)
            continue;
        bitset_add(&has_mode, ir_arg(m, id, 0));
        if (!adds)
            ir_erase(m, id);
    }
    if (!adds) {
        Id extension = ir_find_extension(m, EXTENSION);
        if (extension)
            ir_erase(m, extension);
        return CHANGED_OTHER;
    }
    Changes changes = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        Id function = ir_view_entry_point(m, id).function;
        if (bitset_add(&has_mode, function)) {
            ir_add(m, SECTION_EXECUTION_MODES, OpExecutionMode, 0,
                   WORDS(function, ExecutionModeMaximallyReconvergesKHR));
            ir_add_extension(m, EXTENSION);
            changes = CHANGED_OTHER;
        }
    }
    return changes;
}
