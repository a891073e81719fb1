/* Descriptor heaps, and the untyped pointers that reach into them and into buffers. */
#include "validate/rules/rules.h"

enum {
    NO_BUILT_IN = BuiltInPosition /* as far as heaps go */
};

/* The built-in that a pointer's variable is. */
static uint32_t heap_of(const Validator *v, Id pointer)
{
    uint32_t built_in = NO_BUILT_IN;
    Id root = note_of(v, pointer)->root;
    if (is_decorated(v, root, DECORATION(BuiltIn)))
        ir_decoration_value(v->m, root, IR_NO_MEMBER, DecorationBuiltIn, &built_in);
    return built_in;
}

bool is_descriptor_type(const Validator *v, Id type)
{
    return contains(v, type, HAS_DESCRIPTOR) && !type_is_array(v->m, type) &&
           ir_op(v->m, type) != OpTypeStruct;
}

void check_layout_id(Validator *v, uint32_t kind, Id value)
{
    const char *name = grammar_enumerant_name(OPERAND_DECORATION, kind);
    require(v, has_trait(v, value, IS_CONSTANT) && fits(v, value, INT32),
            "%s needs a 32-bit integer constant", name);
    require(v, kind == DecorationOffsetIdEXT || !is_zero(v, value), "the stride must not be 0");
    /* A type's decorations are checked before its contents are known. Noting what is found keeps a
     * struct's members from being searched once for each of them. */
    Note *note = note_of(v, v->id);
    for (uint32_t i = 0; i < v->inst->count && !note->contents; i++)
        if (has_trait(v, v->inst->args[i], IS_TYPE))
            note->contents = note_of(v, v->inst->args[i])->contents & HAS_DESCRIPTOR;
    require(v, note->contents, "%s is for types that contain descriptors", name);
    note->contents = HAS_DESCRIPTOR;
}

void check_heap_load(Validator *v)
{
    Id pointer = as_load(v->inst)->pointer, root = note_of(v, pointer)->root;
    uint32_t op = ir_op(v->m, v->inst->type);
    if (!v->rules->vulkan || !root || is_decorated(v, root, DECORATION(DescriptorSet)))
        return;
    if (op == OpTypeSampler)
        require(v, heap_of(v, pointer) == BuiltInSamplerHeapEXT,
                "a sampler without a binding must come from the sampler heap" VUID("Result-11336"));
    else if (op == OpTypeImage || op == OpTypeAccelerationStructureKHR)
        require(v, heap_of(v, pointer) == BuiltInResourceHeapEXT,
                "a resource without a binding must come from the resource heap%s",
                op == OpTypeImage ? VUID("Result-11337") : VUID("Result-11339"));
}

void check_buffer_pointer(Validator *v)
{
    uint32_t storage_class = ir_storage_of(v->m, v->id);
    Id buffer = v->inst->args[0];
    if (!expect_shape(v, POINTER, POINTER))
        return;
    require(v, storage_class == StorageClassUniform || storage_class == StorageClassStorageBuffer,
            "the result must point into Uniform or StorageBuffer");
    require(v, !note_of(v, buffer)->root || heap_of(v, buffer) == BuiltInResourceHeapEXT,
            "the buffer must come from the resource heap");
    require(
        v, storage_class != StorageClassUniform || !is_decorated(v, v->id, DECORATION(NonWritable)),
        "NonWritable cannot decorate a pointer to a uniform buffer");
    check_block_layout(v, ir_pointee_type(v->m, v->inst->type), storage_class);
}

void check_untyped_use(Validator *v, Id pointer, Id type)
{
    uint32_t storage_class = ir_storage_of(v->m, pointer);
    switch (storage_class) {
    case StorageClassUniformConstant:
        if (heap_of(v, pointer) == NO_BUILT_IN)
            break;
        /* fall through */
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassPushConstant:
    case StorageClassWorkgroup: check_block_layout(v, type, storage_class); break;
    default: break;
    }
}

void check_untyped_chain(Validator *v)
{
    Id type = v->inst->args[0], base = v->inst->args[1];
    Id declared = op_is_variable(ir_op(v->m, base)) ? variable_data_type(v->m, base)
                                                    : ir_pointee_of(v->m, base);
    require(v, !has_trait(v, type, FORM_POINTER), "the base type cannot be a pointer");
    require(v,
            !declared || declared == type ||
                (!is_block_array(v, type) && !is_block_array(v, declared)),
            "an array of blocks must be accessed as the type that it was declared with");
    note_of(v, v->id)->root = note_of(v, base)->root;
    check_untyped_use(v, base, type);
}
