/* Reports what legalization could not resolve: resources that are still held in variables or
 * composites, chosen or undefined, and operands that are not constants. It changes nothing. */
#include "edit/values.h"
#include "passes/legalize/constant_operands.h"
#include "passes/legalize/holders.h"
#include "passes/legalize/split_gathers.h"
#include "passes/pass.h"

enum {
    MOST_REPORTS = 20
};

static bool holds_resource(const Module *m, const IndexMap *held, Id type)
{
    type = innermost_element(m, type);
    return (map_get(held, type) || ir_op(m, type) == OpTypePointer) && !type_allows_phi(m, type) &&
           !type_is_variable_pointer(m, type);
}

static bool uses_unassigned_buffer(const Module *m, const Inst *inst)
{
    return op_is_access_chain(inst->op) && ir_op(m, as_chain(inst)->base) == OpUndef &&
           type_is_resource(m, ir_type_of(m, as_chain(inst)->base));
}

static bool uses_unassigned_handle(const Module *m, const Inst *inst)
{
    if (inst->op == OpPhi || inst->op == OpSelect || ir_is_debug_info(m, inst))
        return false;
    ir_foreach_id(inst, ref)
        if (ir_op(m, *ref) == OpUndef && type_is_handle(m, ir_type_of(m, *ref)))
            return true;
    return false;
}

static bool is_counter(const Module *m, Id buffer)
{
    const char *name = ir_name(m, ir_pointee_of(m, buffer), IR_NO_MEMBER);
    return name && strcmp(name, "type.ACSBuffer.counter") == 0;
}

static const char *operand_fault(const Module *m, const Inst *inst)
{
    ConstantOperand operand = find_variable_operand(m, inst);
    /* Without validation there is no telling what the device has. */
    const uint32_t allowing = SPK_ALLOW_OFFSET_TEXTURE_OPERAND | SPK_SKIP_VALIDATION;
    if (!operand.value || gather_needs_splitting(m, inst) ||
        (operand.has_feature && m->context->flags & allowing))
        return NULL;
    return arena_printf(
        m->arena, "the %s must be a constant, or come from loops with constant counts%s",
        operand.name,
        operand.has_feature
            ? "; a device with maintenance8 takes any (--allow-offset-texture-operand)"
            : "");
}

static const char *fault_of(const Module *m, const IndexMap *held, Id id, const Inst *inst)
{
    switch (inst->op) {
    case OpPhi:
    case OpSelect:
        return holds_resource(m, held, inst->type)
                   ? "this choice of resources cannot become an index or a branch: it is passed "
                     "on, is of more than 256 variables, or is of something other than descriptors"
                   : NULL;
    case OpStore:
        /* The store has a source line, which the variable seldom does. */
        return holds_resource(m, held, ir_type_of(m, as_store(inst)->value))
                   ? "this resource is stored in a variable that cannot be removed: one that holds "
                     "more than 1024, or is shared with a function that is not inlined"
                   : NULL;
    case OpCompositeConstruct:
    case OpCompositeInsert:
        return holds_resource(m, held, ir_type_of(m, id))
                   ? "this struct or array of resources is needed as a whole"
                   : NULL;
    case OpAccessChain:
        return uses_unassigned_buffer(m, inst) && is_counter(m, as_chain(inst)->base)
                   ? "this counter is not known; DXC loses it where its buffer is in a local array "
                     "or an out parameter"
                   : NULL;
    default: return operand_fault(m, inst);
    }
}

Changes pass_check_legal(Pass *pass)
{
    const Module *m = pass->m;
    IndexMap held = count_held_resources(m, pass->scratch);
    uint32_t reports = 0;
    /* A library's functions are legalized once they are linked to their callers. */
    ir_foreach_editable(m, function) {
        if (ir_is_exported(m, function))
            continue;
        ir_foreach_in_function(m, function, id) {
            const Inst *inst = ir_inst(m, id);
            const char *fault = fault_of(m, &held, id, inst);
            if (fault && reports++ < MOST_REPORTS)
                ir_report(m, SPK_ERROR, id, "cannot be made legal for Vulkan: %s", fault);
            else if (!fault && (uses_unassigned_buffer(m, inst) || uses_unassigned_handle(m, inst)))
                ir_report(m, SPK_WARNING, id, "this resource is used, but was never assigned");
        }
    }
    if (reports)
        fail_reported(m->context, SPK_INVALID_INPUT);
    return 0;
}
