/* Cuts the unused elements and members off the end of inputs and outputs. Only a vertex shader's
 * inputs have no other stage to match; `spvkit pipeline` changes both sides of the rest. */
#include "analysis/interface_use.h"
#include "passes/rewrite/resources.h"

/* How many elements are needed, or all of them if that cannot be told. `depth` is the place of the
 * index that chooses one. */
static uint32_t needed_length(const Module *m, const Uses *uses, Id variable, uint32_t depth,
                              uint32_t length)
{
    uint32_t needed = 1, index;
    uses_foreach(uses, variable, use) {
        const Inst *user = ir_inst(m, use->user);
        if (user->op == OpEntryPoint || ir_is_debug_info(m, user))
            continue;
        if (!op_is_access_chain(user->op) || ir_index_count(user) <= depth ||
            !ir_const_index(m, as_chain(user)->indices[depth], &index))
            return length;
        needed = MAX(needed, index + 1);
    }
    return needed;
}

static Id shortened_type(Module *m, Id type, uint32_t length)
{
    if (ir_op(m, type) == OpTypeArray)
        return ir_type_array(m, ir_element_type(m, type, 0), length);
    Id shorter = ir_add(m, SECTION_GLOBALS, OpTypeStruct, 0, ir_inst(m, type)->args, length);
    ir_copy_annotations(m, type, shorter);
    ir_foreach_annotation(m, shorter, id) {
        DecorationView view;
        bool of_member = ir_view_decoration(m, id, &view) ? view.member != IR_NO_MEMBER
                                                          : ir_op(m, id) == OpMemberName;
        if (of_member && ir_as_annotation(m, id)->member >= length)
            ir_erase(m, id);
    }
    return shorter;
}

static bool trim_variable(Module *m, const Uses *uses, uint32_t model, Id variable)
{
    Id outer = ir_pointee_of(m, variable), type = interface_type(m, model, variable);
    bool is_arrayed = type != outer;
    if (!ir_is_aggregate_type(m, type) || (is_arrayed && ir_op(m, outer) != OpTypeArray))
        return false;
    uint32_t length = ir_element_count(m, type);
    uint32_t needed = needed_length(m, uses, variable, is_arrayed, length);
    if (needed >= length)
        return false;
    type = shortened_type(m, type, needed);
    if (is_arrayed)
        type = ir_intern(m, OpTypeArray, 0, WORDS(type, ir_as_array_type(m, outer)->length));
    resource_retype_variable(m, variable, type);
    return true;
}

static Changes trim(Pass *pass, uint32_t storage, bool in_any_stage)
{
    Module *m = pass->m;
    Uses uses = uses_build(m, pass->scratch);
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) != OpVariable || ir_storage_of(m, id) != storage ||
            ir_has_decoration(m, id, DecorationBuiltIn) || resource_obstacle(m, id) ||
            interface_is_captured(m, id))
            continue;
        uint32_t model = interface_model(m, &uses, id);
        if (in_any_stage ? model != INTERFACE_NONE : model == ExecutionModelVertex)
            changed |= trim_variable(m, &uses, model, id);
    }
    return changed ? resources_settle(pass) : 0;
}

const ValueType trimmed_stages_value = {"all", CHOICE_FIELD({"all", true}), .is_optional = true};

Changes pass_trim_inputs(Pass *pass)
{
    return trim(pass, StorageClassInput, pass->value->parts[0].number != 0);
}

Changes pass_trim_outputs(Pass *pass)
{
    return trim(pass, StorageClassOutput, true);
}
