#include "passes/rewrite/resources.h"

#include "analysis/layout.h"
#include "edit/debug_info.h"
#include "edit/entry_lists.h"
#include "edit/values.h"
#include "ir/order.h"

bool resource_slot(const Module *m, Id id, Slot *slot)
{
    return op_is_variable(ir_op(m, id)) &&
           ir_decoration_value(m, id, IR_NO_MEMBER, DecorationDescriptorSet, &slot->set) &&
           ir_decoration_value(m, id, IR_NO_MEMBER, DecorationBinding, &slot->binding);
}

const char *resource_obstacle(const Module *m, Id variable)
{
    if (ir_op(m, variable) == OpUntypedVariableKHR)
        return "it is untyped";
    if (ir_is_pinned(m, variable))
        return "an unknown instruction may name it";
    if (ir_linkage(m, variable, NULL) != IR_NO_LINKAGE)
        return "other modules share it";
    return ir_initializer(m, variable) ? "it has an initializer" : NULL;
}

bool resources_are_several(const Module *m, Id pointer)
{
    Id type = ir_pointee_of(m, pointer), element = innermost_element(m, type);
    uint32_t storage = ir_storage_of(m, pointer);
    if (storage == StorageClassUniformConstant)
        return type != element || ir_op(m, type) == OpTypeStruct;
    return (storage == StorageClassUniform || storage == StorageClassStorageBuffer) &&
           type != element &&
           (ir_has_decoration(m, element, DecorationBlock) ||
            ir_has_decoration(m, element, DecorationBufferBlock));
}

static void skip_copy(Module *m, Id id, Inst *inst)
{
    bool copies =
        inst->op == OpCopyObject || (op_is_access_chain(inst->op) && !ir_index_count(inst));
    if (!copies || !resources_are_several(m, id))
        return;
    Id source = ir_resolve(m, as_chain(inst)->base);
    if (source == id || ir_type_of(m, source) != inst->type)
        return;
    if (value_traits(m, id) & TRAIT_NON_UNIFORM && op_is_access_chain(ir_op(m, source)))
        ir_add_decoration(m, source, DecorationNonUniform);
    ir_replace(m, id, source);
}

void resources_skip_copies(Module *m)
{
    ir_foreach_editable(m, function) {
        ir_foreach_in_function(m, function, id)
            skip_copy(m, id, ir_inst(m, id));
        ir_resolve_function(m, function);
    }
}

void resource_set_binding(Module *m, Id variable, uint32_t binding)
{
    ir_remove_decoration(m, variable, IR_NO_MEMBER, DecorationBinding);
    ir_decorate(m, variable, IR_NO_MEMBER, DecorationBinding, WORDS(binding));
}

/* Recurses no deeper than LIMIT_TYPE_NESTING. */
Id resource_rewrap_type(Module *m, Id type, Id element)
{
    if (!type_is_array(m, type))
        return element;
    const uint32_t args[] = {resource_rewrap_type(m, ir_element_type(m, type, 0), element),
                             OPERAND_OR_ZERO(m, type, ArrayType, length)};
    return ir_intern(m, ir_op(m, type), 0, args, ir_inst(m, type)->count);
}

Id resource_add_variable(Module *m, Id model, Id pointee, const char *suffix)
{
    Id variable = ir_add_global(m, ir_storage_of(m, model), pointee, 0);
    const char *name = ir_name(m, model, IR_NO_MEMBER);
    ir_copy_annotations(m, model, variable);
    if (name)
        ir_set_name(m, variable, IR_NO_MEMBER, arena_printf(m->arena, "%s%s", name, suffix));
    return variable;
}

void resource_retype_variable(Module *m, Id variable, Id pointee)
{
    Id type = ir_type_pointer(m, ir_storage_of(m, variable), pointee);
    ir_inst(m, variable)->type = type;
    m->pristine = false;
}

static bool names_erased(const Module *m, const Inst *inst)
{
    ir_foreach_id(inst, ref)
        if (ir_is_erased(m, ir_resolve(m, *ref)))
            return true;
    return false;
}

void resources_drop_debug_uses(Module *m, Id function)
{
    ir_foreach_in_function(m, function, id)
        if (ir_is_debug_info(m, ir_inst(m, id)) && names_erased(m, ir_inst(m, id)))
            ir_erase(m, id);
}

Changes resources_settle(Pass *pass)
{
    Module *m = pass->m;
    ir_foreach(m, SECTION_DECORATIONS, id)
        if (names_erased(m, ir_inst(m, id))) /* as CounterBuffer can */
            ir_erase(m, id);
    ir_foreach_function(m, function)
        resources_drop_debug_uses(m, function);
    ir_trim_interfaces(m);
    debug_forget_erased(m);
    ir_resolve_module(m);
    ir_order_globals(m);
    entry_lists_update(m, pass->scratch, (PassSettings){true, true, true});
    return CHANGED_ALL;
}
