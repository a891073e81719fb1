/* Settling what holds for a whole module, where the inputs differ in it. */
#include "analysis/resources.h"
#include "driver/recipe.h"
#include "jobs/link/linker.h"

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

bool link_has_storage_buffer_class(const Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_is_pointer_type(m, id) &&
            ir_as_pointer_type(m, id)->storage == StorageClassStorageBuffer)
            return true;
    return false;
}

static void reconcile_version(Module **inputs, uint32_t count)
{
    uint32_t version = 0;
    bool uses_storage_buffers = false;
    for (uint32_t i = 0; i < count; i++) {
        version = MAX(version, inputs[i]->version);
        uses_storage_buffers = uses_storage_buffers || link_has_storage_buffer_class(inputs[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        link_upgrade_version(inputs[i], version);
        /* A buffer must have one form for its declarations to merge. */
        if (uses_storage_buffers)
            link_upgrade_buffer_blocks(inputs[i]);
    }
}

static bool launches_workgroups(const Module *m)
{
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        if (link_has_workgroups(ir_view_entry_point(m, id).model))
            return true;
    return false;
}

/* Vulkan takes it from 1.3 on, which SPIR-V 1.6 implies. With no target named, any may be meant. */
static bool takes_local_size_id(const Module *m, const Target *target)
{
    if (target->api == TARGET_VULKAN)
        return m->version >= VERSION(1, 2) && target->api_version >= VERSION(1, 3);
    bool may_be_vulkan = target == &target_table[0] && ir_is_structured(m);
    return m->version >= (may_be_vulkan ? VERSION(1, 6) : VERSION(1, 2));
}

static void state_size_in_modes(Module *m, Id size, const Target *target)
{
    uint32_t literals[5] = {0, ExecutionModeLocalSize}, ids[5] = {0, ExecutionModeLocalSizeId};
    bool is_fixed = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        ids[2 + axis] = ir_op(m, size) == OpSpecConstantComposite ? ir_arg(m, size, axis)
                                                                  : ir_const_element(m, size, axis);
        is_fixed &= ir_const_index(m, ids[2 + axis], &literals[2 + axis]);
    }
    if (!ids[2] || (!is_fixed && !takes_local_size_id(m, target))) {
        ir_report(
            m, SPK_ERROR, 0,
            "a specialized WorkgroupSize would apply to other inputs' entry points too; "
            "LocalSizeId confines it, but needs SPIR-V 1.2 and --target-env vulkan1.3 or later");
        return;
    }
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_as_mode(m, id)->mode == ExecutionModeLocalSize ||
            ir_as_mode(m, id)->mode == ExecutionModeLocalSizeId)
            ir_erase(m, id);
    BitSet done = bitset_make(m->arena, m->id_count);
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView view = ir_view_entry_point(m, id);
        literals[0] = ids[0] = view.function;
        if (link_has_workgroups(view.model) && bitset_add(&done, view.function) &&
            !ir_find_execution_mode(m, view.function, ExecutionModeTileShadingRateQCOM))
            ir_add(m, SECTION_EXECUTION_MODES, is_fixed ? OpExecutionMode : OpExecutionModeId, 0,
                   is_fixed ? literals : ids, COUNT_OF(ids));
    }
}

/* Whether the host's values, or the lack of them, make the two sizes equal. */
static bool is_same_size(const Module *m, Id size, const Module *other, Id other_size)
{
    if (ir_op(m, size) != OpSpecConstantComposite ||
        ir_op(other, other_size) != OpSpecConstantComposite)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        Id x = ir_arg(m, size, axis), y = ir_arg(other, other_size, axis);
        uint32_t x_id = UINT32_MAX, y_id = UINT32_MAX;
        ir_decoration_value(m, x, IR_NO_MEMBER, DecorationSpecId, &x_id);
        ir_decoration_value(other, y, IR_NO_MEMBER, DecorationSpecId, &y_id);
        if (x_id != y_id || ir_op(m, x) == OpSpecConstantOp ||
            !ir_same_words(ir_inst(m, x), ir_inst(other, y)))
            return false;
    }
    return true;
}

/* The first input with workgroups, if its WorkgroupSize constant suits all the others. */
static const Module *find_common_size(Module **inputs, uint32_t count)
{
    const Module *first = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const Module *m = inputs[i];
        if (!launches_workgroups(m))
            continue;
        if (!first)
            first = m;
        else if (!is_same_size(first, workgroup_size_constant(first), m,
                               workgroup_size_constant(m)))
            return NULL;
    }
    return first;
}

/* A WorkgroupSize constant overrules the size of every entry point in its module, so it stays a
 * built-in only where no other input's entry point would feel it. */
static void confine_workgroup_sizes(Module **inputs, uint32_t count, const Target *target)
{
    const Module *common = find_common_size(inputs, count);
    for (uint32_t i = 0; i < count; i++) {
        Module *m = inputs[i];
        Id size = workgroup_size_constant(m);
        if (!size || m == common)
            continue;
        if (!common && launches_workgroups(m))
            state_size_in_modes(m, size, target);
        for (; size; size = workgroup_size_constant(m))
            ir_remove_decoration(m, size, IR_NO_MEMBER, DecorationBuiltIn);
    }
}

void link_reconcile(Module **inputs, uint32_t count, const Target *target)
{
    /* This runs a pass, which needs valid modules. Wider addressing lacks its capability until the
     * inputs are merged. */
    reconcile_model(inputs, count, MEMORY_MODEL);
    reconcile_model(inputs, count, ADDRESSING_MODEL);
    reconcile_version(inputs, count);
    confine_workgroup_sizes(inputs, count, target);
}
