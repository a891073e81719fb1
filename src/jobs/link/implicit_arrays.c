/* GLSL sizes an array such as gl_ClipDistance by the highest index that a program uses. glslang
 * does that when it links, so --no-link leaves runtime arrays where no stage can have them. */
#include "analysis/layout.h"
#include "ir/order.h"
#include "jobs/link/linker.h"

static bool note_if_implicit(const Module *m, IndexMap *lengths, Id type)
{
    bool is_implicit = ir_op(m, type) == OpTypeRuntimeArray && !layout_array_stride(m, type);
    if (is_implicit)
        map_set(lengths, type, 1);
    return is_implicit;
}

static bool note_variable(const Module *m, IndexMap *lengths, Id variable)
{
    uint32_t storage = ir_storage_of(m, variable);
    if (storage != StorageClassInput && storage != StorageClassOutput &&
        storage != StorageClassPrivate)
        return false;
    Id type = ir_pointee_of(m, variable);
    bool has_any = note_if_implicit(m, lengths, type);
    const Inst *block = ir_inst(m, innermost_element(m, type));
    for (uint32_t i = 0; block->op == OpTypeStruct && i < block->count; i++)
        has_any |= note_if_implicit(m, lengths, block->args[i]);
    return has_any;
}

static void note_indices(const Module *m, IndexMap *lengths, const Inst *chain)
{
    Id type = ir_pointee_of(m, as_chain(chain)->base);
    for (uint32_t i = 1; type && i < chain->count; i++) {
        uint32_t index = 0, length = map_get(lengths, type);
        if (!ir_const_index(m, chain->args[i], &index) && length)
            ir_fail(m, SPK_INVALID_INPUT, chain->args[i],
                    "this indexes an array that has no length; declare it with one");
        if (length)
            map_set(lengths, type, MAX(length, index + 1));
        type = ir_element_type(m, type, index);
    }
}

/* glslang declares it for any runtime array, and a device would have to support it. */
static void drop_needless_capability(Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, ir_pointee_type(m, id)) == OpTypeRuntimeArray)
            return;
    ir_foreach(m, SECTION_CAPABILITIES, id)
        if (ir_arg(m, id, 0) == CapabilityRuntimeDescriptorArray)
            ir_erase(m, id);
    ir_refresh_capabilities(m);
    ir_foreach(m, SECTION_CAPABILITIES, id)
        if (ir_arg(m, id, 0) >= CapabilityShaderNonUniform &&
            ir_arg(m, id, 0) <= CapabilityStorageTexelBufferArrayNonUniformIndexing)
            return;
    Id extension = ir_find_extension(m, "SPV_EXT_descriptor_indexing");
    if (extension)
        ir_erase(m, extension);
}

void link_size_implicit_arrays(Module *m)
{
    IndexMap lengths = {.arena = m->arena};
    bool has_any = false;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpVariable)
            has_any |= note_variable(m, &lengths, id);
    if (!has_any)
        return;
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            if (op_is_access_chain(ir_op(m, id)))
                note_indices(m, &lengths, ir_inst(m, id));
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (map_get(&lengths, id)) {
            Id length = ir_const_uint(m, map_get(&lengths, id));
            ir_rewrite(m, id, OpTypeArray, WORDS(ir_element_type(m, id, 0), length));
        }
    }
    ir_order_globals(m);
    drop_needless_capability(m);
}
