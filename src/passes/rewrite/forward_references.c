/* --fix-opextinst-opcodes. Loading marks the forward references of a module that is not validated,
 * and the runner those of a changed one, so what is left here is to take needless marks away. */
#include "edit/debug_info.h"
#include "passes/pass.h"

Changes pass_fix_forward_references(Pass *pass)
{
    Module *m = pass->m;
    Changes changes = debug_mark_forward_references(m) ? CHANGED_OTHER : 0;
    Id extension = ir_find_extension(m, "SPV_KHR_relaxed_extended_instruction");
    if (!extension)
        return changes;
    for (Id id = 0; id < m->id_count; id++)
        if (ir_op(m, id) == OpExtInstWithForwardRefsKHR)
            return changes;
    ir_erase(m, extension);
    return CHANGED_OTHER;
}
