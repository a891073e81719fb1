/* Reports what legalization could not resolve: resources that are still held in variables or
 * composites, or chosen while the shader runs. It changes nothing. */
#include "edit/values.h"
#include "passes/pass.h"

enum {
    MOST_REPORTS = 20
};

static bool holds_resource(const Module *m, Id type)
{
    while (ir_op(m, type) == OpTypeArray)
        type = ir_element_type(m, type, 0);
    uint32_t op = ir_op(m, type);
    bool lives_in_variables =
        op == OpTypeRayQueryKHR || op == OpTypeHitObjectNV || op == OpTypeHitObjectEXT;
    return type && !lives_in_variables && !type_allows_phi(m, type) &&
           !type_is_variable_pointer(m, type);
}

static const char *fault_of(const Module *m, Id id, const Inst *inst)
{
    switch (inst->op) {
    case OpPhi:
    case OpSelect:
        return holds_resource(m, inst->type)
                   ? "which resource this is depends on a condition that is only known at run "
                     "time; index an array of resources instead"
                   : NULL;
    case OpStore:
        /* The store has a source line, which the variable seldom does. */
        return holds_resource(m, ir_type_of(m, as_store(inst)->value))
                   ? "this resource is stored in a variable that cannot be removed: one that is "
                     "indexed at run time, or shared with a function that is not inlined"
                   : NULL;
    case OpCompositeConstruct:
    case OpCompositeInsert:
        return holds_resource(m, ir_type_of(m, id))
                   ? "this struct or array of resources is needed as a whole"
                   : NULL;
    default: return NULL;
    }
}

Changes pass_check_legal(Pass *pass)
{
    const Module *m = pass->m;
    uint32_t reports = 0;
    /* A library's functions are legalized once they are linked to their callers. */
    ir_foreach_editable(m, function) {
        if (ir_is_exported(m, function))
            continue;
        ir_foreach_in_function(m, function, id) {
            const char *fault = fault_of(m, id, ir_inst(m, id));
            if (fault && reports++ < MOST_REPORTS)
                ir_report(m, SPK_ERROR, id, "cannot be made legal for Vulkan: %s", fault);
        }
    }
    if (reports)
        fail_reported(m->context, SPK_INVALID_INPUT);
    return 0;
}
