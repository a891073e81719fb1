/* Cuts the unused elements off the end of a vertex shader's input arrays. In other stages the type
 * has to match the previous stage's; `spvkit pipeline` changes both. */
#include "analysis/uses.h"
#include "passes/rewrites/resources.h"

/* How many elements are needed, or all of them if that cannot be told. */
static uint32_t needed_length(const Module *m, const Uses *uses, Id variable, uint32_t length)
{
    uint32_t needed = 1, index;
    uses_foreach(uses, variable, use) {
        const Inst *user = ir_inst(m, use->user);
        if (user->op == OpEntryPoint || ir_is_debug_info(m, user))
            continue;
        if (!op_is_access_chain(user->op) || user->count < 2 ||
            !ir_const_index(m, user->args[1], &index))
            return length;
        needed = MAX(needed, index + 1);
    }
    return needed;
}

Changes pass_trim_input_arrays(Pass *pass)
{
    Module *m = pass->m;
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        if (ir_view_entry_point(m, id).model != ExecutionModelVertex)
            return 0;
    Uses uses = uses_build(m, pass->scratch);
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        Id type = ir_pointee_of(m, id);
        if (ir_op(m, id) != OpVariable || ir_storage_of(m, id) != StorageClassInput ||
            ir_op(m, type) != OpTypeArray || ir_is_pinned(m, id) ||
            ir_has_decoration(m, id, DecorationBuiltIn) || ir_linkage(m, id, NULL) != IR_NO_LINKAGE)
            continue;
        uint32_t length = ir_element_count(m, type), needed = needed_length(m, &uses, id, length);
        if (needed < length) {
            resource_retype_variable(m, id, ir_type_array(m, ir_element_type(m, type, 0), needed));
            changed = true;
        }
    }
    return changed ? resources_settle(pass) : 0;
}
