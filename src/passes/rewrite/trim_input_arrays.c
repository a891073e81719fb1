/* Cuts the unused elements off the end of a vertex shader's input arrays. In other stages the type
 * has to match the previous stage's; `spvkit pipeline` changes both. */
#include "analysis/uses.h"
#include "passes/rewrite/resources.h"

/* How many elements are needed, or all of them if that cannot be told. */
static uint32_t needed_length(const Module *m, const Uses *uses, Id variable, uint32_t length)
{
    uint32_t needed = 1, index;
    uses_foreach(uses, variable, use) {
        const Inst *user = ir_inst(m, use->user);
        if (user->op == OpEntryPoint || ir_is_debug_info(m, user))
            continue;
        if (!op_is_access_chain(user->op) || !ir_index_count(user) ||
            !ir_const_index(m, as_chain(user)->indices[0], &index))
            return length;
        needed = MAX(needed, index + 1);
    }
    return needed;
}

static bool is_vertex_input(const Module *m, const Uses *uses, Id variable)
{
    bool listed = false;
    uses_foreach(uses, variable, use) {
        if (ir_op(m, use->user) != OpEntryPoint)
            continue;
        if (ir_view_entry_point(m, use->user).model != ExecutionModelVertex)
            return false;
        listed = true;
    }
    return listed && ir_storage_of(m, variable) == StorageClassInput;
}

Changes pass_trim_input_arrays(Pass *pass)
{
    Module *m = pass->m;
    Uses uses = uses_build(m, pass->scratch);
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        Id type = ir_pointee_of(m, id);
        if (ir_op(m, id) != OpVariable || ir_op(m, type) != OpTypeArray ||
            !is_vertex_input(m, &uses, id) || ir_has_decoration(m, id, DecorationBuiltIn) ||
            resource_obstacle(m, id))
            continue;
        uint32_t length = ir_element_count(m, type), needed = needed_length(m, &uses, id, length);
        if (needed < length) {
            resource_retype_variable(m, id, ir_type_array(m, ir_element_type(m, type, 0), needed));
            changed = true;
        }
    }
    return changed ? resources_settle(pass) : 0;
}
