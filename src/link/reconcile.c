/* Settling what holds for a whole module, where the inputs differ in it. */
#include "link/linker.h"
#include "recipe/recipe.h"
#include "reflect/resources.h"

enum {
    ADDRESSING_MODEL, /* the args of OpMemoryModel */
    MEMORY_MODEL
};

static uint32_t model_of(const Module *m, uint32_t which)
{
    return ir_arg(m, ir_memory_model(m), which);
}

/* Whether code written for the model `narrow` can be made to mean the same under `wide`. */
static bool widens_to(uint32_t which, uint32_t narrow, uint32_t wide)
{
    if (which == ADDRESSING_MODEL)
        return narrow == AddressingModelLogical && wide == AddressingModelPhysicalStorageBuffer64;
    return (narrow == MemoryModelSimple && wide == MemoryModelGLSL450) ||
           ((narrow == MemoryModelSimple || narrow == MemoryModelGLSL450) &&
            wide == MemoryModelVulkan);
}

static void reconcile_model(Module **inputs, uint32_t count, uint32_t which)
{
    const Module *widest = inputs[0];
    for (uint32_t i = 1; i < count; i++)
        if (widens_to(which, model_of(widest, which), model_of(inputs[i], which)))
            widest = inputs[i];
    uint32_t wanted = model_of(widest, which);
    OperandKind kind = which == MEMORY_MODEL ? OPERAND_MEMORY_MODEL : OPERAND_ADDRESSING_MODEL;
    for (uint32_t i = 0; i < count; i++) {
        Module *m = inputs[i];
        uint32_t own = model_of(m, which);
        if (own == wanted)
            continue;
        if (!widens_to(which, own, wanted))
            ir_report(m, SPK_ERROR, 0, "the %s model %s cannot be linked with %s, which %s has",
                      which == MEMORY_MODEL ? "memory" : "addressing",
                      grammar_enumerant_name(kind, own), grammar_enumerant_name(kind, wanted),
                      widest->name);
        else if (which == MEMORY_MODEL && wanted == MemoryModelVulkan)
            recipe_run_flag(m, "--upgrade-memory-model", (PassSettings){0});
        else
            ir_inst(m, ir_memory_model(m))->args[which] = wanted;
    }
}

static bool has_storage_buffer_class(const Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_is_pointer_type(m, id) && ir_arg(m, id, 0) == StorageClassStorageBuffer)
            return true;
    return false;
}

static void reconcile_version(Module **inputs, uint32_t count)
{
    uint32_t version = 0;
    bool uses_storage_buffers = false;
    for (uint32_t i = 0; i < count; i++) {
        version = MAX(version, inputs[i]->version);
        uses_storage_buffers = uses_storage_buffers || has_storage_buffer_class(inputs[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        link_upgrade_version(inputs[i], version);
        /* A buffer must have one form for its declarations to merge. */
        if (uses_storage_buffers)
            link_upgrade_buffer_blocks(inputs[i]);
    }
}

static bool has_workgroups(uint32_t model)
{
    return model == ExecutionModelGLCompute || model == ExecutionModelKernel ||
           model == ExecutionModelTaskNV || model == ExecutionModelMeshNV ||
           model == ExecutionModelTaskEXT || model == ExecutionModelMeshEXT;
}

static bool launches_workgroups(const Module *m)
{
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        if (has_workgroups(ir_view_entry_point(m, id).model))
            return true;
    return false;
}

static void state_size_in_modes(Module *m, Id size)
{
    uint32_t literals[5] = {0, ExecutionModeLocalSize}, ids[5] = {0, ExecutionModeLocalSizeId};
    bool is_fixed = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        ids[2 + axis] = ir_op(m, size) == OpSpecConstantComposite ? ir_arg(m, size, axis)
                                                                  : ir_const_element(m, size, axis);
        is_fixed &= ir_const_index(m, ids[2 + axis], &literals[2 + axis]);
    }
    if (!ids[2] || (!is_fixed && m->version < VERSION(1, 2))) {
        ir_report(m, SPK_ERROR, 0,
                  "a specialized WorkgroupSize would apply to other inputs' entry points too; "
                  "compile for SPIR-V 1.2 or later, which has LocalSizeId");
        return;
    }
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_arg(m, id, 1) == ExecutionModeLocalSize ||
            ir_arg(m, id, 1) == ExecutionModeLocalSizeId)
            ir_erase(m, id);
    BitSet done = bitset_make(m->arena, m->id_count);
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView view = ir_view_entry_point(m, id);
        literals[0] = ids[0] = view.function;
        if (has_workgroups(view.model) && bitset_add(&done, view.function))
            ir_add(m, SECTION_EXECUTION_MODES, is_fixed ? OpExecutionMode : OpExecutionModeId, 0,
                   is_fixed ? literals : ids, COUNT_OF(ids));
    }
}

/* A WorkgroupSize constant overrules the size of every entry point in its module, so it stays a
 * built-in only where no other input's entry point would feel it. */
static void confine_workgroup_sizes(Module **inputs, uint32_t count)
{
    uint32_t launchers = 0;
    for (uint32_t i = 0; i < count; i++)
        launchers += launches_workgroups(inputs[i]);
    for (uint32_t i = 0; i < count; i++) {
        Module *m = inputs[i];
        Id size = workgroup_size_constant(m);
        if (!size || (launchers == 1 && launches_workgroups(m)))
            continue;
        if (launches_workgroups(m))
            state_size_in_modes(m, size);
        for (; size; size = workgroup_size_constant(m))
            ir_remove_decoration(m, size, IR_NO_MEMBER, DecorationBuiltIn);
    }
}

void link_reconcile(Module **inputs, uint32_t count)
{
    reconcile_model(inputs, count, ADDRESSING_MODEL);
    reconcile_model(inputs, count, MEMORY_MODEL);
    reconcile_version(inputs, count);
    confine_workgroup_sizes(inputs, count);
}
