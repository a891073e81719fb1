/* A pointer argument has to be a variable or a parameter, of the parameter's type. This passes a
 * part of a local variable, or other memory where a local is expected, through a variable of its
 * own, copied in before the call and out after it. */
#include "analysis/memory.h"
#include "edit/convert.h"
#include "edit/values.h"
#include "passes/pass.h"

static bool needs_a_copy(const Module *m, Id param, Id argument)
{
    return ir_storage_of(m, param) == StorageClassFunction && ir_pointee_of(m, param) &&
           (op_is_access_chain(ir_op(m, argument)) ||
            ir_type_of(m, argument) != ir_type_of(m, param));
}

static bool is_read_only(Pass *pass, Id pointer)
{
    if (ir_is_own_memory(pass->m, pointer))
        return false;
    MemoryFacts memory = memory_facts(pass->m, pass->scratch);
    return memory_kind(&memory, pointer_root(pass->m, pointer)) == MEMORY_CONSTANT;
}

static void copy_value(Builder *b, Id target, Id source)
{
    Id value = build_load(b, source);
    build_store(b, target, build_reinterpret(b, ir_pointee_of(b->m, target), value));
}

static bool fix_call(Pass *pass, Id function, Id id)
{
    Module *m = pass->m;
    const Inst *call = ir_inst(m, id);
    Builder before = builder_before(m, id), after = before;
    Id *next = as_call(call)->arguments;
    bool changed = false;
    after.before = call->next;
    ir_foreach_param(m, as_call(call)->callee, param) {
        Id *argument = next++, part = *argument;
        if (!needs_a_copy(m, param, part))
            continue;
        Id copy = *argument = value_add_variable(m, function, ir_pointee_of(m, param));
        ir_inst(m, copy)->type = ir_type_of(m, param);
        copy_value(&before, copy, part);
        if (!is_read_only(pass, part))
            copy_value(&after, part, copy);
        changed = true;
    }
    return changed;
}

static Changes fix_function(void *state, Id function)
{
    Pass *pass = state;
    bool changed = false;
    ir_foreach_in_function(pass->m, function, id)
        changed |= ir_op(pass->m, id) == OpFunctionCall && fix_call(pass, function, id);
    return changed ? CHANGED_VARIABLES : 0;
}

Changes pass_fix_call_arguments(Pass *pass)
{
    /* With addresses any pointer may be passed, and the callee can tell a copy from the part. */
    if (ir_has_capability(pass->m, CapabilityAddresses))
        return 0;
    return pass_each_function(pass, fix_function, pass);
}
