#include "passes/rewrite/unused_globals.h"

#include "analysis/decorations.h"

static void note_uses(const Inst *inst, bool is_annotation, BitSet *used)
{
    bitset_add(used, inst->type);
    ir_foreach_id(inst, ref)
        if (!is_annotation || ref != inst->args)
            bitset_add(used, *ref);
}

Changes unused_globals_remove(Pass *pass, bool (*may_go)(const Pass *pass, Id id))
{
    Module *m = pass->m;
    BitSet used = effects_without_use(m, pass->scratch);
    /* By id, since line marks are in no list. */
    for (Id id = SECTION_END; id < m->id_count; id++) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op < IR_FIRST_PSEUDO_OP && (inst->parent != SECTION_GLOBALS || !may_go(pass, id)))
            note_uses(inst, inst->parent == SECTION_NAMES || inst->parent == SECTION_DECORATIONS,
                      &used);
    }
    Changes changes = 0;
    ir_foreach_reverse(m, SECTION_GLOBALS, id) {
        if (bitset_has(&used, id) || ir_is_pinned(m, id) || !may_go(pass, id)) {
            note_uses(ir_inst(m, id), false, &used);
        } else {
            ir_erase(m, id);
            changes = CHANGED_USES;
        }
    }
    return changes;
}

static bool is_removable_constant(const Pass *pass, Id id)
{
    const Module *m = pass->m;
    /* spirv-opt keeps the kinds that extensions add, and so the constants that they are made of. */
    return op_is_constant(ir_op(m, id)) && ir_op(m, id) < FIRST_EXTENSION_OPCODE &&
           !ir_has_decoration(m, id, DecorationBuiltIn) &&
           ir_op(m, ir_next(m, id)) != OpConstantCompositeContinuedINTEL &&
           ir_op(m, ir_next(m, id)) != OpSpecConstantCompositeContinuedINTEL &&
           !(pass->settings.preserve_spec_constants && op_is_spec_constant(ir_op(m, id)));
}

Changes pass_unused_constants(Pass *pass)
{
    return unused_globals_remove(pass, is_removable_constant);
}

/* Ray tracing instructions of the first kind name their payloads by location alone. */
static bool is_removable_variable(const Pass *pass, Id id)
{
    const Module *m = pass->m;
    uint32_t storage = ir_storage_of(m, id);
    bool may_be_payload = storage != StorageClassInput && storage != StorageClassOutput &&
                          storage != StorageClassUniformConstant;
    return ir_op(m, id) == OpVariable && !ir_is_exported(m, id) &&
           !(may_be_payload && ir_has_decoration(m, id, DecorationLocation)) &&
           !(pass->settings.preserve_bindings && ir_has_decoration(m, id, DecorationBinding));
}

Changes pass_unused_variables(Pass *pass)
{
    return unused_globals_remove(pass, is_removable_variable);
}
