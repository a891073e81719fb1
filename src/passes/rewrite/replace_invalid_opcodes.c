/* Replaces by zero the instructions that the module's stage does not allow: derivatives where there
 * are no quads, and before SPIR-V 1.3 control barriers where there is no workgroup or patch. */
#include "analysis/decorations.h"
#include "passes/pass.h"
#include "spirv/stages.h"

static bool needs_quads(uint32_t op)
{
    bool gathers = op == OpImageGather || op == OpImageDrefGather || op == OpImageSparseGather ||
                   op == OpImageSparseDrefGather;
    return op_effect(op) == EFFECT_DERIVATIVE && !gathers;
}

Changes pass_replace_invalid_opcodes(Pass *pass)
{
    Module *m = pass->m;
    Stages stages = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        stages |= stage_of(ir_view_entry_point(m, id).model);
    if (!ir_is_structured(m) || module_is_library(m) || !stages)
        return 0;
    if (stages & (stages - 1)) {
        ir_report(m, SPK_WARNING, ir_memory_model(m),
                  "no instruction is replaced, since the entry points are of several stages");
        return 0;
    }
    bool has_quads = stages == STAGE_FRAGMENT ||
                     ir_find_execution_mode(m, 0, ExecutionModeDerivativeGroupQuadsKHR) ||
                     ir_find_execution_mode(m, 0, ExecutionModeDerivativeGroupLinearKHR);
    bool has_barriers = m->version >= VERSION(1, 3) || stages & (STAGES_WORKGROUP | STAGE_CONTROL);
    Changes changes = 0;
    ir_foreach_editable(m, function) {
        ir_foreach_in_function(m, function, id) {
            const Inst *inst = ir_inst(m, id);
            if (inst->op == OpControlBarrier ? has_barriers : has_quads || !needs_quads(inst->op))
                continue;
            ir_report(m, SPK_WARNING, id, "%s is removed, since a %s shader cannot have it",
                      op_name(inst->op), stage_name((StageKind)lowest_bit_index(stages)));
            if (inst->type)
                ir_replace(m, id, ir_const_null(m, inst->type));
            else
                ir_erase(m, id);
            changes = CHANGED_VALUES | CHANGED_USES;
        }
        ir_resolve_function(m, function);
    }
    return changes;
}
