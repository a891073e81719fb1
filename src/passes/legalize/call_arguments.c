/* A pointer argument has to be a variable or a parameter. This passes a part of a variable
 * through a local variable of its own, copied in before the call and out after it. */
#include "edit/values.h"
#include "passes/pass.h"

static bool fix_call(Module *m, Id function, Id id)
{
    const Inst *call = ir_inst(m, id);
    Id signature = ir_as_function(m, as_call(call)->callee)->signature;
    const Id *parameter = ir_as_function_type(m, signature)->params;
    Builder before = builder_before(m, id), after = before;
    bool changed = false;
    after.before = call->next;
    for (Id *argument = as_call(call)->arguments; argument != call->args + call->count;
         argument++) {
        Id part = *argument;
        /* In raw HLSL, a part of a buffer may be given for a Function pointer. */
        Id wanted = *parameter++;
        if (!op_is_access_chain(ir_op(m, part)) || ir_op(m, wanted) != OpTypePointer ||
            ir_as_pointer_type(m, wanted)->storage != StorageClassFunction ||
            ir_as_pointer_type(m, wanted)->pointee != ir_pointee_of(m, part))
            continue;
        Id copy = *argument = value_add_variable(m, function, ir_pointee_of(m, part));
        ir_inst(m, copy)->type = wanted;
        build_store(&before, copy, build_load(&before, part));
        build_store(&after, part, build_load(&after, copy));
        changed = true;
    }
    return changed;
}

static Changes fix_function(void *state, Id function)
{
    Module *m = state;
    bool changed = false;
    ir_foreach_in_function(m, function, id)
        changed |= ir_op(m, id) == OpFunctionCall && fix_call(m, function, id);
    return changed ? CHANGED_VARIABLES : 0;
}

Changes pass_fix_call_arguments(Pass *pass)
{
    /* With addresses any pointer may be passed, and the callee can tell a copy from the part. */
    if (ir_has_capability(pass->m, CapabilityAddresses))
        return 0;
    return pass_each_function(pass, fix_function, pass->m);
}
