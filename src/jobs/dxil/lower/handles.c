/* Follows handles back to the resources that they name. */
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

enum {
    KEY_ID,
    KEY_REGISTER,
    KEY_IN_HEAP,
    KEY_FOREIGN,
    MAX_HANDLE_STEPS = 64,
    MAX_PASSED_HANDLES = 4096,
    HEAP_KEY = 1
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
    resource->number = t->resources->all.count;
    vec_push(t->arena, &t->resources->all, resource);
    return resource;
}

static bool holds_handles(Translator *t, const LlvmType *type)
{
    type = type->kind == LLVM_POINTER ? type->element : type;
    if (type->kind != LLVM_STRUCT && type->kind != LLVM_ARRAY)
        return false;
    dx_type(t, type);
    return t->types[type->id].holds_handles;
}

static bool passes_handles_across(Translator *t, const LlvmFunction *function)
{
    const char *name = function->value->name;
    if (!(function->value->flags & LLVM_IS_EXTERNAL) || !name || starts_with(name, "dx.") ||
        starts_with(name, "llvm."))
        return false;
    bool passes = holds_handles(t, function->signature->element);
    for (uint32_t i = 0; i < function->signature->count; i++)
        passes |= holds_handles(t, function->signature->members[i]);
    return passes;
}

void dx_collect_resources(Translator *t)
{
    t->resources = arena_zeroed(t->arena, ResourceTable, 1);
    t->resources->by_key = hash_make(t->arena, 2 * t->program->resources.count);
    t->resources->ordered_variables = bitset_make(t->arena, 0);
    vec_foreach(LlvmFunction *const, function, &t->module->functions)
        t->resources->crosses_modules |=
            t->program->is_library && passes_handles_across(t, *function);
    vec_foreach(const DxilResource, declared, &t->program->resources) {
        Resource *resource = add_resource(t, *declared);
        *slot_for(t, KEY_ID, declared->resource_class, declared->id, 0) = resource;
        *slot_for(t, KEY_REGISTER, declared->resource_class, declared->space,
                  declared->first_register) = resource;
        if (declared->global)
            dx_info(t, declared->global)->resource = resource;
    }
}

/* One that stands for all that have these properties: in a heap, or else in other libraries. */
static Resource *resource_like(Translator *t, const LlvmValue *properties, bool is_in_heap)
{
    dx_check(t, properties, "a handle from a heap or another library is not annotated");
    Resource **slot =
        slot_for(t, is_in_heap ? KEY_IN_HEAP : KEY_FOREIGN, dxil_constant_member(properties, 0),
                 dxil_constant_member(properties, 1), 0);
    if (!*slot) {
        DxilResource declared = dxil_annotated_resource(t->program, properties);
        if (is_in_heap)
            declared.name =
                declared.shape == DXIL_SAMPLER ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
        declared.is_array = true;
        declared.count = DXIL_UNBOUNDED;
        *slot = add_resource(t, declared);
        (*slot)->is_in_heap = is_in_heap;
        (*slot)->is_foreign = !is_in_heap;
    }
    return *slot;
}

static Resource *heap_resource(Translator *t, const LlvmValue *properties)
{
    return resource_like(t, properties, true);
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

bool dx_is_resource_variable(Translator *t, const LlvmValue *pointer)
{
    const LlvmValue *base = dx_base_of(t, pointer);
    return base->kind == LLVM_GLOBAL && dx_info(t, base)->resource;
}

void dx_note_handle_value(Translator *t, const LlvmValue *handle)
{
    ResourceTable *table = t->resources;
    const LlvmValue *properties = NULL, *origin = origin_of(t, handle, &properties);
    Resource *resource = handle->type->kind == LLVM_POINTER
                             ? dx_info(t, dx_base_of(t, handle))->resource
                             : declared_resource(t, origin);
    bool is_from_heap = dx_opcode(origin) == DxCreateHandleFromHeap;
    table->stores_heap_handles |= is_from_heap;
    if (is_from_heap && table->crosses_modules)
        resource = heap_resource(t, properties);
    if (!resource || resource->is_stored)
        return;
    resource->is_stored = true;
    vec_push(t->arena, &table->stored, resource);
    /* Only the module that gets it knows whether it needs its counter. */
    resource->uses_counter |= table->crosses_modules &&
                              resource->declared.resource_class == DXIL_UAV &&
                              resource->declared.shape == DXIL_STRUCTURED_BUFFER;
}

/* The resources that one handle may name. */
typedef struct Search {
    const LlvmValue *properties;
    ResourceVec found;
    const LlvmValue *choices[MAX_HANDLE_STEPS]; /* the phis and selects that were followed */
    uint32_t choice_count;
    bool is_open; /* it may be any that is stored */
} Search;

static bool fits_properties(const Translator *t, const Resource *resource,
                            const LlvmValue *properties)
{
    if (!properties)
        return true;
    const DxilResource *own = &resource->declared,
                       wanted = dxil_annotated_resource(t->program, properties);
    return own->shape == wanted.shape &&
           (own->resource_class == DXIL_UAV) == (wanted.resource_class == DXIL_UAV) &&
           (own->shape != DXIL_STRUCTURED_BUFFER || own->size == wanted.size) &&
           (!dx_is_image(resource) || own->component.is_float == wanted.component.is_float);
}

static void add_found(Translator *t, Search *search, Resource *resource)
{
    vec_foreach(Resource *const, found, &search->found)
        if (*found == resource)
            return;
    vec_push(t->arena, &search->found, resource);
}

static void follow(Translator *t, Search *search, const LlvmValue *handle)
{
    const LlvmValue *properties = NULL, *origin = origin_of(t, handle, &properties);
    Resource *resource = declared_resource(t, origin);
    if (resource) {
        add_found(t, search, resource);
    } else if (dx_opcode(origin) == DxCreateHandleFromHeap) {
        add_found(t, search, heap_resource(t, search->properties));
    } else if (origin->kind == LLVM_PHI || origin->kind == LLVM_SELECT) {
        for (uint32_t i = 0; i < search->choice_count; i++)
            if (search->choices[i] == origin)
                return;
        if (search->choice_count < MAX_HANDLE_STEPS)
            search->choices[search->choice_count++] = origin;
        else
            search->is_open = true;
    } else {
        search->is_open |= origin->kind > LLVM_ZERO;
    }
}

ResourceVec dx_resources_of(Translator *t, const LlvmValue *handle)
{
    Search search = {0};
    origin_of(t, handle, &search.properties);
    follow(t, &search, handle);
    for (uint32_t i = 0; i < search.choice_count; i++)
        for (uint32_t j = 0; j < search.choices[i]->operand_count; j++)
            if (dx_is_handle(search.choices[i]->operands[j]->type))
                follow(t, &search, search.choices[i]->operands[j]);
    if (search.is_open && t->resources->crosses_modules) {
        search.found.count = 0; /* this module's own are among those that are offered */
        add_found(t, &search, resource_like(t, search.properties, false));
    } else if (search.is_open) {
        vec_foreach(Resource *const, stored, &t->resources->stored)
            if (fits_properties(t, *stored, search.properties))
                add_found(t, &search, *stored);
        if (t->resources->stores_heap_handles)
            add_found(t, &search, heap_resource(t, search.properties));
    }
    if (!search.found.count)
        dx_unsupported(t, "a handle is used that is never given a resource");
    if (search.found.count == 1)
        dx_info(t, handle)->resource = search.found.data[0];
    return search.found;
}

Resource *dx_resource_of(Translator *t, const LlvmValue *handle)
{
    Resource *known = dx_info(t, handle)->resource;
    return known ? known : dx_resources_of(t, handle).data[0];
}

uint32_t dx_resource_key(const Translator *t, const Resource *resource)
{
    if (t->resources->crosses_modules)
        return hash_words(0, WORDS(resource->binding.set, resource->binding.number));
    return resource->is_in_heap ? HEAP_KEY : resource->number + HEAP_KEY + 1;
}

/* A handle's own value holds its index, so an index that was a handle could lead round in a circle.
 */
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

/* Of a handle that is not made here. */
static Id chosen_value(Translator *t, const LlvmValue *origin)
{
    Id type = ir_type_vector(t->m, t->u32, 2);
    Id value = origin->kind <= LLVM_ZERO ? ir_const_null(t->m, type) : dx_info(t, origin)->id;
    dx_check(t, dx_type_of(t, value) == type, "a handle is used before it is defined");
    return value;
}

static Descriptor descriptor_at(Translator *t, const LlvmValue *handle)
{
    if (dx_info(t, handle)->parameter)
        return (Descriptor){build_extract(&t->b, dx_info(t, handle)->parameter, HANDLE_INDEX),
                            true};
    const LlvmValue *properties = NULL, *origin = origin_of(t, handle, &properties);
    const Resource *resource = declared_resource(t, origin);
    LlvmValue *const *operands = origin->operands;
    if (dx_opcode(origin) == DxCreateHandleFromHeap)
        return (Descriptor){dx_typed_value(t, as_index(t, operands[1]), t->u32),
                            operands[3]->bits != 0};
    if (!resource)
        return (Descriptor){build_extract(&t->b, chosen_value(t, origin), HANDLE_INDEX), true};
    if (origin->kind == LLVM_LOAD)
        return element_of_library_array(t, operands[0]);
    uint32_t last = origin->operand_count - 1;
    Id register_number = dx_typed_value(t, as_index(t, operands[last - 1]), t->u32);
    Id index = build_binary_with(&t->b, OpISub, register_number, resource->declared.first_register);
    return (Descriptor){index, operands[last]->bits != 0};
}

static Id pack_handle(Translator *t, uint32_t key, Id index)
{
    return build_vector(&t->b, WORDS(dx_uint(t, key), index));
}

Id dx_handle_value(Translator *t, const LlvmValue *handle)
{
    const LlvmValue *properties = NULL, *origin = origin_of(t, handle, &properties);
    const Resource *resource = declared_resource(t, origin);
    if (!resource && dx_opcode(origin) != DxCreateHandleFromHeap)
        return chosen_value(t, origin);
    if (!resource && t->resources->crosses_modules)
        resource = heap_resource(t, properties);
    return pack_handle(t, resource ? dx_resource_key(t, resource) : HEAP_KEY,
                       descriptor_at(t, handle).index);
}

static Id handles_from(Translator *t, uint32_t key, Id first, const LlvmType *type)
{
    if (type->kind != LLVM_ARRAY)
        return pack_handle(t, key, first);
    if (!type->count || type->count > MAX_PASSED_HANDLES || resources_in(type) > MAX_PASSED_HANDLES)
        dx_unsupported(t, "an array of more than %d resources is passed to a function",
                       MAX_PASSED_HANDLES);
    Id *elements = arena_array(t->arena, Id, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        Id index =
            build_binary_with(&t->b, OpIAdd, first, (uint64_t)i * resources_in(type->element));
        elements[i] = handles_from(t, key, index, type->element);
    }
    return build(&t->b, OpCompositeConstruct, dx_type(t, type), elements, type->count);
}

Id dx_handles_at(Translator *t, const LlvmValue *pointer)
{
    return handles_from(t, dx_resource_key(t, dx_info(t, dx_base_of(t, pointer))->resource),
                        element_of_library_array(t, pointer).index, pointer->type->element);
}

Descriptor dx_descriptor_of(Translator *t, const LlvmValue *handle)
{
    return dx_resource_of(t, handle)->declared.is_array ? descriptor_at(t, handle)
                                                        : (Descriptor){0};
}
