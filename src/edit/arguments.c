#include "edit/arguments.h"

#include "analysis/layout.h"
#include "edit/builder.h"
#include "edit/values.h"

enum {
    LONGEST_LOOK_BACK = 256 /* instructions */
};

/* Raw HLSL passes a resource in a temporary, which it fills just before the call. */
static Id source_of_temporary(const Module *m, Id variable, Id call)
{
    Id id = call;
    for (uint32_t steps = 0; id && steps < LONGEST_LOOK_BACK; steps++, id = ir_prev(m, id)) {
        if (ir_op(m, id) == OpStore && ir_as_store(m, id)->pointer == variable) {
            const Inst *stored = ir_inst(m, ir_as_store(m, id)->value);
            return stored->op == OpLoad ? as_load(stored)->pointer : 0;
        }
    }
    return 0;
}

/* Aliased only tells something about two bindings; all other aliasing shows once calls are gone. */
static bool is_redundant(const Module *m, Id root, uint32_t kind)
{
    Id held = innermost_element(m, ir_pointee_of(m, root));
    if (kind != DecorationAliased)
        return kind == DecorationCoherent && ir_is_own_memory(m, root) &&
               !ir_is_pointer_type(m, held) && !ir_is_opaque_type(m, held);
    uint32_t storage = ir_storage_of(m, root);
    return ir_has_decoration(m, root, DecorationRestrict) ||
           (storage != StorageClassUniformConstant && storage != StorageClassUniform &&
            storage != StorageClassStorageBuffer);
}

static bool qualify_argument(Module *m, Id call, Id argument, uint32_t kind)
{
    Id root = pointer_root(m, argument);
    if (is_redundant(m, root, kind))
        return true;
    if (ir_op(m, root) == OpVariable && ir_is_own_memory(m, root) &&
        ir_is_opaque_type(m, innermost_element(m, ir_pointee_of(m, root))))
        root = pointer_root(m, source_of_temporary(m, root, call));
    if (ir_op(m, root) == OpFunctionParameter ? ir_storage_of(m, root) == IR_NOT_A_POINTER
                                              : !op_is_variable(ir_op(m, root)))
        return kind == DecorationAliased; /* a pointer that cannot be traced may alias anyway */
    ir_add_decoration(m, root, kind);
    return true;
}

static bool prepare_argument(Module *m, Id call, Id param, Id argument)
{
    ir_foreach_decoration_of(m, param, view) {
        uint32_t effects = effects_of_decoration(&view);
        if (effects & DECORATION_FORBIDS_EDITS)
            return false;
        if (effects & DECORATION_COPIES_ARGUMENT &&
            (ir_storage_of(m, param) != StorageClassFunction || !ir_pointee_of(m, param)))
            return false;
        if (effects & DECORATION_FOLLOWS_VALUE && view.kind != DecorationNonUniform &&
            !qualify_argument(m, call, argument, view.kind))
            return false;
    }
    return true;
}

bool arguments_prepare_call(Module *m, Id call)
{
    const Inst *inst = ir_inst(m, call);
    Id callee = as_call(inst)->callee;
    const Id *argument = as_call(inst)->arguments;
    if ((effects_on(m, call) | effects_on(m, callee) | effects_on(m, ir_function_of(m, call))) &
        DECORATION_FORBIDS_EDITS)
        return false;
    ir_foreach_param(m, callee, param)
        if (!prepare_argument(m, call, param, *argument++))
            return false;
    return true;
}

Id arguments_adapt(Builder *at, Id param, Id argument)
{
    Module *m = at->m;
    if (effects_on(m, param) & DECORATION_COPIES_ARGUMENT) {
        Id copy = value_add_variable(m, ir_parent(m, at->block), ir_pointee_of(m, param));
        value_inherit_alignment(m, param, copy);
        build(at, OpCopyMemory, 0, WORDS(copy, argument));
        argument = copy;
    }
    if (value_traits(m, param) & TRAIT_NON_UNIFORM) {
        argument = build(at, OpCopyObject, ir_type_of(m, param), WORDS(argument));
        ir_add_decoration(m, argument, DecorationNonUniform);
    }
    return argument;
}
