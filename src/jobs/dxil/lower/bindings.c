/* Gives each resource the set and binding that dxc -spirv would, unless the caller has others. */
#include "jobs/dxil/lower/resources.h"

typedef struct Taken {
    Binding binding;
    spk_dxil_binding owner;
} Taken;

typedef struct Assigner {
    Translator *t;
    Taken *taken; /* a resource takes at most two */
    uint32_t taken_count;
    HashTable by_binding;
    Binding last_free; /* nothing below it in its set is free */
} Assigner;

static uint32_t hash_binding(Binding binding)
{
    return hash_mix(hash_mix(0, binding.set), binding.number);
}

static bool is_same(Binding a, Binding b)
{
    return a.set == b.set && a.number == b.number;
}

static HashSlot *find_binding(const Assigner *a, Binding binding)
{
    uint32_t hash = hash_binding(binding);
    HashSlot *slot = hash_first(&a->by_binding, hash);
    while (slot->value && !is_same(a->taken[slot->value - 1].binding, binding))
        slot = hash_next(&a->by_binding, slot, hash);
    return slot;
}

static uint32_t lowest_free(Assigner *a, uint32_t set)
{
    if (a->last_free.set != set)
        a->last_free = (Binding){set, 0};
    while (find_binding(a, a->last_free)->value)
        a->last_free.number++;
    return a->last_free.number;
}

static const char *describe(Translator *t, const spk_dxil_binding *binding)
{
    const char *name =
        *binding->name ? arena_printf(t->arena, "'%s'", binding->name) : "a resource";
    if (binding->role == SPK_DXIL_REGISTER)
        return arena_printf(t->arena, "%s (%c%u)", name, binding->register_type,
                            binding->register_index);
    return binding->role == SPK_DXIL_COUNTER ? arena_printf(t->arena, "the counter of %s", name)
                                             : name;
}

static void warn_of_collision(Translator *t, const spk_dxil_binding *first,
                              const spk_dxil_binding *second)
{
    const char *remedy = "";
    if (second->role == SPK_DXIL_REGISTER && first->register_type != second->register_type)
        remedy = arena_printf(t->arena, "; -fvk-%c-shift N %u or -fvk-bind-register moves one",
                              second->register_type, second->space);
    const char *one = describe(t, first);
    report(t->context, SPK_WARNING, "%s and %s both have set %u, binding %u%s", one,
           describe(t, second), second->set, second->binding, remedy);
}

static Binding assign(Assigner *a, spk_dxil_role role, Resource *resource)
{
    Translator *t = a->t;
    const DxilResource *declared = &resource->declared;
    spk_dxil_binding request = {.role = role,
                                .name = declared->name,
                                .register_type = "tubs"[declared->resource_class],
                                .register_index = declared->first_register,
                                .space = declared->space == DXIL_UNBOUNDED ? 0 : declared->space,
                                .count = declared->count,
                                .image_format = resource->is_in_heap ? 0 : resource->format};
    request.set = role == SPK_DXIL_COUNTER ? resource->binding.set : request.space;
    request.binding =
        role == SPK_DXIL_REGISTER ? declared->first_register : lowest_free(a, request.set);
    spk_dxil_binding answer = request;
    if (t->options->remap)
        t->options->remap(t->options->remap_user, &answer);
    if (answer.binding == UINT32_MAX)
        fail(t->context, SPK_INVALID_INPUT, "the binding of %s would be above %u",
             describe(t, &request), UINT32_MAX - 1);
    if (answer.image_format != request.image_format) {
        if (!grammar_enumerant(OPERAND_IMAGE_FORMAT, answer.image_format))
            fail(t->context, SPK_INVALID_ARGUMENT, "%u is not an image format",
                 answer.image_format);
        resource->format = (ImageFormat)answer.image_format;
    }
    request.set = answer.set;
    request.binding = answer.binding;

    Binding binding = {request.set, request.binding};
    HashSlot *slot = find_binding(a, binding);
    if (slot->value) {
        warn_of_collision(t, &a->taken[slot->value - 1].owner, &request);
    } else {
        a->taken[a->taken_count++] = (Taken){binding, request};
        hash_fill(&a->by_binding, slot, hash_binding(binding), a->taken_count);
    }
    return binding;
}

static spk_dxil_role role_of(const Resource *resource)
{
    const DxilResource *declared = &resource->declared;
    if (resource->is_in_heap)
        return declared->shape == DXIL_SAMPLER ? SPK_DXIL_SAMPLER_HEAP : SPK_DXIL_RESOURCE_HEAP;
    if (strcmp(declared->name, "$Globals") == 0)
        return SPK_DXIL_GLOBALS;
    return declared->first_register == DXIL_UNBOUNDED ? SPK_DXIL_NO_REGISTER : SPK_DXIL_REGISTER;
}

static bool has_role(const Resource *resource, spk_dxil_role role)
{
    if (resource->is_foreign)
        return false;
    if (role != SPK_DXIL_COUNTER && role != SPK_DXIL_COUNTER_HEAP)
        return role_of(resource) == role;
    return (resource->uses_counter || resource->declared.has_counter) &&
           resource->is_in_heap == (role == SPK_DXIL_COUNTER_HEAP);
}

void dx_assign_bindings(Translator *t)
{
    Assigner a = {.t = t,
                  .taken = arena_array(t->arena, Taken, 2 * (size_t)t->resources->all.count)};
    a.by_binding = hash_make(t->arena, t->resources->all.count);
    vec_foreach(Resource *, resource, &t->resources->all)
        (*resource)->format = dx_default_format(t, *resource);
    for (uint32_t number = SPK_DXIL_REGISTER; number <= SPK_DXIL_COUNTER_HEAP; number++) {
        spk_dxil_role role = (spk_dxil_role)number;
        bool is_counter = role == SPK_DXIL_COUNTER || role == SPK_DXIL_COUNTER_HEAP;
        const Binding *heap = NULL;
        for (uint32_t i = 0; i < t->resources->all.count; i++) {
            Resource *resource = t->resources->all.data[i];
            if (!has_role(resource, role))
                continue;
            Binding *binding = is_counter ? &resource->counter_binding : &resource->binding;
            *binding = heap ? *heap : assign(&a, role, resource);
            if (resource->is_in_heap)
                heap = binding;
        }
    }
}
