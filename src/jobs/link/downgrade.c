/* Rewriting injected code for the module that it goes into, whose version suits a device that may
 * take no later one. Only what compilers write by habit is mended; validation finds the rest. */
#include "analysis/layout.h"
#include "edit/convert.h"
#include "jobs/link/linker.h"

static Id block_in(const Module *m, Id id, uint32_t storage)
{
    return ir_op(m, id) == OpVariable && ir_storage_of(m, id) == storage
               ? innermost_element(m, ir_pointee_of(m, id))
               : 0;
}

static bool needs_storage_buffer_class(const Module *m)
{
    BitSet uniform_blocks = bitset_make(m->arena, m->id_count);
    ir_foreach(m, SECTION_GLOBALS, id)
        if (block_in(m, id, StorageClassUniform))
            bitset_add(&uniform_blocks, block_in(m, id, StorageClassUniform));
    ir_foreach(m, SECTION_GLOBALS, id)
        if (bitset_has(&uniform_blocks, block_in(m, id, StorageClassStorageBuffer)))
            return true;
    return ir_has_capability(m, CapabilityStorageBuffer8BitAccess) ||
           ir_has_capability(m, CapabilityVariablePointersStorageBuffer) ||
           ir_has_capability(m, CapabilityUntypedPointersKHR);
}

void link_downgrade_storage_buffers(Module *m)
{
    if (needs_storage_buffer_class(m))
        return;
    ir_foreach(m, SECTION_GLOBALS, id) {
        Id block = block_in(m, id, StorageClassStorageBuffer);
        if (!block)
            continue;
        ir_as_variable(m, id)->storage = StorageClassUniform;
        ir_remove_decoration(m, block, IR_NO_MEMBER, DecorationBlock);
        ir_add_decoration(m, block, DecorationBufferBlock);
    }
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpTypePointer &&
            ir_as_pointer_type(m, id)->storage == StorageClassStorageBuffer)
            ir_as_pointer_type(m, id)->storage = StorageClassUniform;
    ir_merge_duplicates(m);
    ir_resolve_module(m);
    Id extension = ir_find_extension(m, STORAGE_BUFFER_EXTENSION);
    if (extension)
        ir_erase(m, extension);
}

/* What came with SPIR-V 1.4. */
static void downgrade_instruction(Module *m, Id id)
{
    Inst *inst = ir_inst(m, id);
    Builder b = builder_before(m, id);
    ir_resolve_args(m, inst);
    if (inst->op == OpCopyLogical)
        ir_replace(m, id, build_reinterpret(&b, inst->type, as_unary(inst)->value));
    if (inst->op == OpVariable)
        ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationNonWritable);
    uint32_t lanes = ir_lane_count(m, inst->type);
    if (inst->op == OpSelect && ir_lanes_of(m, as_select(inst)->condition) < lanes) {
        Id *conditions = arena_array(m->arena, Id, lanes);
        for (uint32_t i = 0; i < lanes; i++)
            conditions[i] = as_select(inst)->condition;
        as_select(inst)->condition = build_vector(&b, conditions, lanes);
    }
}

static void declare_extensions(Module *m)
{
    ir_foreach(m, SECTION_CAPABILITIES, id)
        if (ir_op(m, id) == OpCapability)
            ir_require_extension_of(m, ir_as_capability(m, id)->capability);
    ir_foreach(m, SECTION_IMPORTS, id)
        if (m->version < VERSION(1, 6) && ext_set_is_non_semantic((ExtSet)ir_inst(m, id)->ext_set))
            ir_add_extension(m, "SPV_KHR_non_semantic_info");
    if (m->version < VERSION(1, 3) && link_has_storage_buffer_class(m))
        ir_add_extension(m, STORAGE_BUFFER_EXTENSION);
}

void link_downgrade_version(Module *m, uint32_t version)
{
    m->version = version;
    declare_extensions(m);
    if (version >= VERSION(1, 4))
        return;
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            downgrade_instruction(m, id);
    ir_resolve_module(m);
}
