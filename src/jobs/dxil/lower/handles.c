/* Follows handles back to the resources that they name. */
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

enum {
    KEY_ID,
    KEY_REGISTER,
    KEY_PROPERTIES,
    MAX_HANDLE_STEPS = 64
};

/* The members of CreateHandleFromBinding's first argument. */
enum {
    BINDING_FIRST_REGISTER,
    BINDING_LAST_REGISTER,
    BINDING_SPACE,
    BINDING_CLASS
};

/* Where the resource with this key is kept, until the next call. It is NULL at first. */
static Resource **slot_for(Translator *t, uint32_t kind, uint32_t first, uint32_t second,
                           uint32_t third)
{
    ResourceTable *table = t->resources;
    ResourceKey key = {{kind, first, second, third}, NULL};
    uint32_t hash = hash_words(0, key.words, COUNT_OF(key.words));
    HashSlot *slot = hash_first(&table->by_key, hash);
    for (; slot->value; slot = hash_next(&table->by_key, slot, hash))
        if (memcmp(table->keys.data[slot->value - 1].words, key.words, sizeof key.words) == 0)
            return &table->keys.data[slot->value - 1].resource;
    vec_push(t->arena, &table->keys, key);
    hash_fill(&table->by_key, slot, hash, table->keys.count);
    return &vec_last(&table->keys).resource;
}

static Resource *add_resource(Translator *t, DxilResource declared)
{
    Resource *resource = arena_zeroed(t->arena, Resource, 1);
    resource->declared = declared;
    vec_push(t->arena, &t->resources->all, resource);
    return resource;
}

void dx_collect_resources(Translator *t)
{
    t->resources = arena_zeroed(t->arena, ResourceTable, 1);
    t->resources->by_key = hash_make(t->arena, 2 * t->program->resources.count);
    t->resources->ordered_variables = bitset_make(t->arena, 0);
    vec_foreach(const DxilResource, declared, &t->program->resources) {
        Resource *resource = add_resource(t, *declared);
        *slot_for(t, KEY_ID, declared->resource_class, declared->id, 0) = resource;
        *slot_for(t, KEY_REGISTER, declared->resource_class, declared->space,
                  declared->first_register) = resource;
        if (declared->global)
            dx_info(t, declared->global)->resource = resource;
    }
}

static Resource *heap_resource(Translator *t, const LlvmValue *properties)
{
    dx_check(t, properties, "a handle from a heap is not annotated");
    Resource **slot = slot_for(t, KEY_PROPERTIES, dxil_constant_member(properties, 0),
                               dxil_constant_member(properties, 1), 0);
    if (!*slot) {
        DxilResource declared = dxil_annotated_resource(t->program, properties);
        declared.name =
            declared.shape == DXIL_SAMPLER ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
        declared.is_array = true;
        declared.count = DXIL_UNBOUNDED;
        *slot = add_resource(t, declared);
        (*slot)->is_in_heap = true;
    }
    return *slot;
}

/* The call or load that made a handle. `properties` gets its innermost annotation. */
static const LlvmValue *origin_of(const Translator *t, const LlvmValue *handle,
                                  const LlvmValue **properties)
{
    for (uint32_t steps = 0; steps < MAX_HANDLE_STEPS; steps++) {
        DxOpcode opcode = dx_opcode(handle);
        if (opcode != DX_NO_OPERATION)
            dx_check_operation(t, handle);
        if (opcode == DxAnnotateHandle)
            *properties = handle->operands[2];
        else if (opcode != DxCreateHandleForLib)
            return handle;
        handle = handle->operands[1];
    }
    dxil_malformed(t->context, "a handle is derived from itself");
}

/* NULL for a heap, and for a handle that is not made here. */
static Resource *declared_resource(Translator *t, const LlvmValue *origin)
{
    LlvmValue *const *operands = origin->operands;
    DxOpcode opcode = dx_opcode(origin);
    Resource *resource;
    if (opcode == DxCreateHandle)
        resource =
            *slot_for(t, KEY_ID, (uint32_t)operands[1]->bits, (uint32_t)operands[2]->bits, 0);
    else if (opcode == DxCreateHandleFromBinding)
        resource = *slot_for(t, KEY_REGISTER, dxil_constant_member(operands[1], BINDING_CLASS),
                             dxil_constant_member(operands[1], BINDING_SPACE),
                             dxil_constant_member(operands[1], BINDING_FIRST_REGISTER));
    else
        return origin->kind == LLVM_LOAD ? dx_info(t, dx_base_of(t, operands[0]))->resource : NULL;
    dx_check(t, resource, "a handle names a resource that is not declared");
    return resource;
}

void dx_note_handle_value(Translator *t, const LlvmValue *handle)
{
    ResourceTable *table = t->resources;
    const LlvmValue *properties = NULL, *origin = origin_of(t, handle, &properties);
    Resource *resource = declared_resource(t, origin);
    table->stores_heap_handles |= dx_opcode(origin) == DxCreateHandleFromHeap;
    if (resource) {
        table->stores_mixed_handles |= table->stored_resource && table->stored_resource != resource;
        table->stored_resource = resource;
    }
}

static Resource *find_resource(Translator *t, const LlvmValue *handle)
{
    const ResourceTable *table = t->resources;
    const LlvmValue *properties = NULL, *origin = origin_of(t, handle, &properties);
    Resource *resource = declared_resource(t, origin);
    if (resource)
        return resource;
    if (dx_opcode(origin) == DxCreateHandleFromHeap ||
        (table->stores_heap_handles && !table->stored_resource))
        return heap_resource(t, properties);
    if (!table->stored_resource || table->stores_mixed_handles || table->stores_heap_handles)
        dx_unsupported(
            t, "a handle may name one of several resources, which Vulkan cannot choose between; "
               "link a lib_6_x library with dxc -link first");
    return table->stored_resource;
}

Resource *dx_resource_of(Translator *t, const LlvmValue *handle)
{
    ValueInfo *info = dx_info(t, handle);
    if (!info->resource)
        info->resource = find_resource(t, handle);
    return info->resource;
}

/* A handle's own value is its index, so an index that was a handle could lead round in a circle. */
static const LlvmValue *as_index(Translator *t, const LlvmValue *value)
{
    dx_check(t, value->type->kind == LLVM_INTEGER, "the index of a resource is not an integer");
    return value;
}

/* How many resources an array holds, in all its dimensions. */
static uint32_t resources_in(const LlvmType *type)
{
    uint32_t count = 1;
    for (; type->kind == LLVM_ARRAY; type = type->element)
        count *= type->count;
    return count;
}

static Descriptor element_of_library_array(Translator *t, const LlvmValue *pointer)
{
    Descriptor descriptor = {dx_uint(t, 0), false};
    for (const LlvmValue *root = dx_base_of(t, pointer); pointer != root;
         pointer = pointer->operands[0]) {
        const LlvmType *type = pointer->operands[0]->type;
        descriptor.is_non_uniform |= (pointer->flags & LLVM_IS_NON_UNIFORM) != 0;
        for (uint32_t i = 1; i < pointer->operand_count && type->element; i++) {
            type = type->element;
            Id index = dx_index(t, as_index(t, pointer->operands[i]));
            descriptor.index =
                build_binary(&t->b, OpIAdd, descriptor.index,
                             build_binary_with(&t->b, OpIMul, index, resources_in(type)));
        }
    }
    return descriptor;
}

static Descriptor descriptor_at(Translator *t, const LlvmValue *handle)
{
    const LlvmValue *properties = NULL, *origin = origin_of(t, handle, &properties);
    const Resource *resource = declared_resource(t, origin);
    LlvmValue *const *operands = origin->operands;
    if (dx_opcode(origin) == DxCreateHandleFromHeap)
        return (Descriptor){dx_typed_value(t, as_index(t, operands[1]), t->u32),
                            operands[3]->bits != 0};
    if (!resource) {
        Id index = origin->kind <= LLVM_ZERO ? dx_uint(t, 0) : dx_info(t, origin)->id;
        dx_check(t, dx_type_of(t, index) == t->u32, "a handle is used before it is defined");
        return (Descriptor){index, true};
    }
    if (origin->kind == LLVM_LOAD)
        return element_of_library_array(t, operands[0]);
    uint32_t last = origin->operand_count - 1;
    Id register_number = dx_typed_value(t, as_index(t, operands[last - 1]), t->u32);
    Id index = build_binary_with(&t->b, OpISub, register_number, resource->declared.first_register);
    return (Descriptor){index, operands[last]->bits != 0};
}

Id dx_handle_value(Translator *t, const LlvmValue *handle)
{
    return descriptor_at(t, handle).index;
}

Descriptor dx_descriptor_of(Translator *t, const LlvmValue *handle)
{
    return dx_resource_of(t, handle)->declared.is_array ? descriptor_at(t, handle)
                                                        : (Descriptor){0};
}
