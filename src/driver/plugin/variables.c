/* Adding descriptors, inputs and outputs for a plugin, in the form that the module calls for. */
#include "analysis/interface.h"
#include "driver/plugin/host.h"
#include "edit/explicit_layout.h"

static Id add_variable(Host *h, uint32_t storage, Id type)
{
    host_touch(h);
    h->added_variables = true;
    return ir_add_global(h->m, storage, type, 0);
}

/* Descriptors */

static bool find_binding(const Module *m, Id variable, uint32_t set, uint32_t *binding)
{
    uint32_t own_set = 0;
    if (!op_is_variable(ir_op(m, variable)))
        return false;
    ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationDescriptorSet, &own_set);
    return own_set == set &&
           ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBinding, binding);
}

uint32_t host_free_binding(Host *h, uint32_t set)
{
    uint64_t end = 0;
    uint32_t binding;
    ir_foreach(h->m, SECTION_GLOBALS, id)
        if (find_binding(h->m, id, set, &binding))
            end = MAX(end, (uint64_t)binding + 1);
    vec_foreach(const Binding, moved, &h->library_bindings)
        if (moved->set == set)
            end = MAX(end, (uint64_t)moved->number + 1);
    if (end > UINT32_MAX)
        host_fail(h, 0, "set %u has the highest binding that there is", set);
    return (uint32_t)end;
}

static void require_buffer_access(Module *m, uint32_t storage, uint32_t narrow)
{
    bool is_uniform = storage == StorageClassUniform;
    if (narrow & HAS_8_BITS)
        ir_require(m, is_uniform ? CapabilityUniformAndStorageBuffer8BitAccess
                                 : CapabilityStorageBuffer8BitAccess);
    if (narrow & HAS_16_BITS)
        ir_require(m, is_uniform ? CapabilityUniformAndStorageBuffer16BitAccess
                                 : CapabilityStorageBuffer16BitAccess);
}

/* Before SPIR-V 1.3 a storage buffer is a Uniform variable, unless the extension is there. */
static Id add_buffer(Host *h, uint32_t storage, Id type, uint32_t narrow)
{
    static const char extension[] = "SPV_KHR_storage_buffer_storage_class";
    Module *m = h->m;
    Id block = type_is_array(m, type) ? ir_element_type(m, type, 0) : type;
    if (ir_op(m, block) != OpTypeStruct)
        host_fail(h, type, "a buffer's type must be a struct, or an array of structs");
    vec_push(m->arena, &h->laid_out_types, type);
    require_buffer_access(m, storage, narrow);
    bool is_early = storage == StorageClassStorageBuffer && m->version < VERSION(1, 3);
    if (is_early && narrow & HAS_8_BITS)
        ir_add_extension(m, extension);
    bool is_buffer_block = is_early && !ir_find_extension(m, extension);

    Id copy =
        lay_out_struct(m, block, storage == StorageClassUniform ? PACKING_EXTENDED : PACKING_BASE);
    ir_add_decoration(m, copy, is_buffer_block ? DecorationBufferBlock : DecorationBlock);
    if (block != type) {
        const Id args[] = {copy, type_length_constant(m, type)};
        copy = ir_intern(m, ir_op(m, type), 0, args, ir_inst(m, type)->count);
    }
    return add_variable(h, is_buffer_block ? StorageClassUniform : storage, copy);
}

void host_erase_patterns(Host *h)
{
    const Module *m = h->m;
    while (h->laid_out_types.count) {
        Id type = vec_pop(&h->laid_out_types);
        if ((ir_op(m, type) != OpTypeStruct && !type_is_array(m, type)) ||
            host_use_count(h, type) || host_is_frozen(m, type) || live_uses_debug_needs(h, type))
            continue;
        ir_foreach_id(ir_inst(m, type), part)
            vec_push(m->arena, &h->laid_out_types, *part);
        host_erase(h, type);
    }
}

Id host_add_descriptor(Host *h, uint32_t storage, Id type, uint32_t set, uint32_t binding)
{
    Module *m = h->m;
    uint32_t narrow = host_expect_sound_type(h, type), taken;
    bool is_buffer = storage == StorageClassUniform || storage == StorageClassStorageBuffer;
    if (!is_buffer && storage != StorageClassUniformConstant)
        host_fail(h, 0, "the storage class must be Uniform, StorageBuffer or UniformConstant");
    if (!is_buffer && !ir_is_opaque_type(m, innermost_element(m, type)))
        host_fail(h, type, "UniformConstant is for images, samplers and the like");
    ir_foreach(m, SECTION_GLOBALS, id)
        if (find_binding(m, id, set, &taken) && taken == binding)
            host_fail(h, id, "set %u, binding %u is taken by %s", set, binding, ir_describe(m, id));
    if (ir_op(m, type) == OpTypeRuntimeArray)
        ir_require(m, CapabilityRuntimeDescriptorArray);

    Id variable = is_buffer ? add_buffer(h, storage, type, narrow) : add_variable(h, storage, type);
    ir_decorate_with(m, variable, DecorationDescriptorSet, set);
    ir_decorate_with(m, variable, DecorationBinding, binding);
    return variable;
}

/* Inputs and outputs */

static SlotVec slots_of(Host *h, Id entry_point, uint32_t storage)
{
    const Module *m = h->m;
    SlotVec slots = {0};
    host_expect_op(h, entry_point, OpEntryPoint);
    if (storage != StorageClassInput && storage != StorageClassOutput)
        host_fail(h, 0, "the storage class must be Input or Output");
    EntryPointView view = ir_view_entry_point(m, entry_point);
    for (uint32_t i = 0; i < view.interface_count; i++) {
        Id variable = view.interface[i];
        if (ir_op(m, variable) != OpVariable || ir_storage_of(m, variable) != storage)
            continue;
        host_expect_sound_type(h, ir_pointee_of(m, variable));
        if (!interface_add_slots(m, view.model, variable, m->arena, &slots))
            host_fail(h, variable, "this variable's locations cannot be counted");
    }
    return slots;
}

uint32_t host_free_location(Host *h, Id entry_point, uint32_t storage)
{
    uint32_t end = 0;
    SlotVec slots = entry_point ? slots_of(h, entry_point, storage) : (SlotVec){0};
    vec_foreach(const InterfaceSlot, slot, &slots)
        if (slot->location != INTERFACE_NONE)
            end = MAX(end, slot->location + 1);
    return end;
}

/* Returns the variable's slots. */
static SlotVec add_to_stage(Host *h, Id entry_point, uint32_t storage, Id type, uint32_t decoration,
                            uint32_t value)
{
    Module *m = h->m;
    uint32_t model = ir_view_entry_point(m, entry_point).model;
    if (host_expect_sound_type(h, type) & HAS_16_BITS)
        ir_require(m, CapabilityStorageInputOutput16);
    Id variable = add_variable(h, storage, type);
    ir_decorate_with(m, variable, decoration, value);
    host_add_to_interface(h, entry_point, variable);

    SlotVec slots = {0};
    if (!interface_add_slots(m, model, variable, m->arena, &slots) || !slots.count)
        host_fail(h, type, "no input or output can have this type");
    if (model == ExecutionModelFragment && storage == StorageClassInput)
        vec_foreach(const InterfaceSlot, slot, &slots)
            if (ir_op(m, ir_scalar_type(m, innermost_element(m, slot->type))) == OpTypeInt ||
                ir_scalar_width(m, slot->type) == 64)
                ir_add_decoration(m, variable, DecorationFlat);
    return slots;
}

Id host_add_stage_variable(Host *h, Id entry_point, uint32_t storage, Id type, uint32_t location)
{
    SlotVec taken = slots_of(h, entry_point, storage);
    if (location > INTERFACE_NONE - 2 * INTERFACE_MOST_LOCATIONS)
        host_fail(h, 0, "%u is not a location", location);
    SlotVec own = add_to_stage(h, entry_point, storage, type, DecorationLocation, location);
    vec_foreach(const InterfaceSlot, slot, &taken)
        if (slot->location >= location && slot->location <= vec_last(&own).location)
            host_fail(h, slot->variable, "location %u is taken by %s", slot->location,
                      ir_describe(h->m, slot->variable));
    return own.data[0].variable;
}

/* Of the capabilities that enable it, adds the first that suits the module, unless it has one. */
static void require_built_in(Module *m, const Availability *needs)
{
    for (uint32_t i = 0; i < needs->capability_count; i++)
        if (ir_has_capability(m, availability_capability(needs, i)))
            return;
    for (uint32_t i = 0; i < needs->capability_count; i++) {
        uint32_t capability = availability_capability(needs, i);
        const Availability *own = &grammar_enumerant(OPERAND_CAPABILITY, capability)->availability;
        if (capability != CapabilityKernel &&
            (own->extension_count || VERSION(1, own->first_minor) <= m->version)) {
            ir_require(m, capability);
            return;
        }
    }
}

Id host_add_built_in(Host *h, Id entry_point, uint32_t storage, Id type, uint32_t built_in)
{
    Module *m = h->m;
    SlotVec taken = slots_of(h, entry_point, storage);
    const GrammarEnumerant *entry = grammar_enumerant(OPERAND_BUILT_IN, built_in);
    if (!entry)
        host_fail(h, 0, "built-in %u is not in the grammar of this release", built_in);
    host_expect_type(h, type);
    vec_foreach(const InterfaceSlot, slot, &taken)
        if (slot->built_in == built_in)
            return slot->variable;

    require_built_in(m, &entry->availability);
    Id function = ir_view_entry_point(m, entry_point).function;
    if (built_in == BuiltInFragDepth &&
        !ir_find_execution_mode(m, function, ExecutionModeDepthReplacing))
        ir_add_mode(m, function, ExecutionModeDepthReplacing);
    SlotVec own = add_to_stage(h, entry_point, storage, type, DecorationBuiltIn, built_in);
    return own.data[0].variable;
}

Id host_build_access_chain(Host *h, Id where, Id base, const Id *indices, size_t count)
{
    Module *m = h->m;
    WordVec words = host_join_words(h, &base, 1, indices, count);
    host_expect_result(h, base);
    Id type = ir_pointee_of(m, base);
    if (!type)
        host_fail(h, base, "handle %u is not a typed pointer", base);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member = 0;
        if (ir_op(m, host_expect_result(h, indices[i])->type) != OpTypeInt)
            host_fail(h, indices[i], "index %u is not an integer; indices are handles", i);
        if (ir_op(m, type) == OpTypeStruct && !ir_const_index(m, indices[i], &member))
            host_fail(h, indices[i], "index %u goes into a struct, so it must be a constant", i);
        Id element = ir_element_type(m, type, member);
        if (!element)
            host_fail(h, type, "index %u names no part of this type", i);
        type = element;
    }
    host_expect_type(h, type);
    Id pointer = ir_type_pointer(m, ir_storage_of(m, base), type);
    return host_build(h, where, OpAccessChain, pointer, words.data, words.count);
}
