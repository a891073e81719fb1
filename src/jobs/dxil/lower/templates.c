/* The symbols for resources that are passed between libraries; see passed_resources.h. */
#include "jobs/dxil/lower/templates.h"

#include "jobs/dxil/lower/library.h"
#include "jobs/dxil/passed_resources.h"

enum {
    HANDLES = 2
};

/* Descriptors of one kind can be used by the same code. */
static const char *kind_of(const Translator *t, const Resource *resource, ResourceView view)
{
    const DxilResource *declared = &resource->declared;
    bool is_image = dx_is_image(resource), is_counter = view == VIEW_COUNTER;
    return arena_printf(t->arena, "%s%u%s%s%u", declared->resource_class == DXIL_UAV ? "u" : "r",
                        (uint32_t)declared->shape, is_counter ? "c" : "",
                        !is_image                       ? "."
                        : declared->component.is_float  ? "f"
                        : declared->component.is_signed ? "i"
                                                        : "u",
                        declared->shape == DXIL_STRUCTURED_BUFFER ? declared->size : 0);
}

static const char *unique_word(Translator *t)
{
    return arena_printf(t->arena, "%08x.%u", t->program->hash, t->symbol_count++);
}

void dx_mark_placeholder(Translator *t, const Resource *resource, ResourceView view, Id variable)
{
    const char *kind = kind_of(t, resource, view);
    dx_set_linkage(t, variable, LinkageTypeImport,
                   arena_printf(t->arena, PLACEHOLDER_PREFIX "%s %s", kind, unique_word(t)));
}

static void offer(Translator *t, const Resource *resource, ResourceView view, Binding binding)
{
    const char *kind = kind_of(t, resource, view);
    Id variable = ir_add_global(t->m, StorageClassPrivate, t->u32, 0);
    dx_set_linkage(t, variable, LinkageTypeExport,
                   arena_printf(t->arena, OFFER_PREFIX "%s %u %u %u %u %s", kind,
                                dx_resource_key(t, resource), binding.set, binding.number,
                                resource->declared.is_array ? resource->declared.count : 0,
                                unique_word(t)));
}

void dx_offer_resources(Translator *t)
{
    if (!t->resources->crosses_modules)
        return;
    vec_foreach(Resource *const, stored, &t->resources->stored) {
        offer(t, *stored, VIEW_MAIN, (*stored)->binding);
        if ((*stored)->uses_counter)
            offer(t, *stored, VIEW_COUNTER, (*stored)->counter_binding);
    }
}

/* The call's sampler at position one, and its other handle at zero; or NULL. */
static const LlvmValue *handle_at(Translator *t, const DxCall *call, uint32_t position)
{
    for (uint32_t i = 0; i < MIN(call->count, HANDLES); i++) {
        const LlvmValue *handle = call->operands[i];
        if (dx_is_handle(handle->type) &&
            (dx_resource_of(t, handle)->declared.shape == DXIL_SAMPLER) == position)
            return handle;
    }
    return NULL;
}

static bool is_passed(const Translator *t, const DxCall *call, uint32_t i)
{
    return call->args[i] && !(call->literals >> i & 1) && !ir_is_constant(t->m, call->args[i]);
}

static void emit_template(Translator *t, DxCall call, DxHandler *handler, Id function)
{
    dx_begin_function(t, function);
    Id parameter = ir_first(t->m, ir_params(t->m, function)), members[DX_MAX_MEMBERS] = {0};
    for (uint32_t i = 0; i < HANDLES; i++, parameter = ir_next(t->m, parameter))
        if (handle_at(t, &call, i))
            dx_info(t, handle_at(t, &call, i))->parameter = parameter;
    for (uint32_t i = 0; i < call.count; i++) {
        if (is_passed(t, &call, i)) {
            call.args[i] = parameter;
            parameter = ir_next(t->m, parameter);
        }
    }
    call.members = call.members ? members : NULL;
    Id result = handler(t, &call), type = dx_type_of(t, function);
    if (call.members) {
        uint32_t count = ir_element_count(t->m, type);
        for (uint32_t i = 0; i < count; i++)
            if (!members[i])
                members[i] = ir_const_null(t->m, ir_element_type(t->m, type, i));
        result = build(&t->b, OpCompositeConstruct, type, members, count);
    }
    build(&t->b, call.type ? OpReturnValue : OpReturn, 0, &result, call.type != 0);
    dx_end_function(t);
    for (uint32_t i = 0; i < HANDLES; i++)
        if (handle_at(t, &call, i))
            dx_info(t, handle_at(t, &call, i))->parameter = 0;
}

Id dx_call_template(Translator *t, DxCall *call, DxHandler *handler)
{
    if (handle_at(t, call, 0) && dx_resource_of(t, handle_at(t, call, 0))->declared.is_ordered)
        dx_unsupported(t, "a rasterizer-ordered view cannot be passed between libraries; link them "
                          "with dxc -link first");
    /* Direct3D, too, defines it only if the whole quad asks of one resource. */
    if (call->opcode == DxCalculateLOD)
        dx_use_quads(t);
    dx_take_gradients(t, call);
    Id args[1 + HANDLES + DX_MAX_ARGUMENTS], types[HANDLES + DX_MAX_ARGUMENTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < HANDLES; i++)
        args[++count] = handle_at(t, call, i)
                            ? dx_handle_value(t, handle_at(t, call, i))
                            : ir_const_null(t->m, ir_type_vector(t->m, t->u32, 2));
    for (uint32_t i = 0; i < call->count; i++)
        if (is_passed(t, call, i))
            args[++count] = call->args[i];
    for (uint32_t i = 0; i < count; i++)
        types[i] = dx_type_of(t, args[i + 1]);
    Id result_type = call->type ? dx_type(t, call->value->type) : ir_type_void(t->m);
    Id signature = ir_type_function(t->m, result_type, types, count);

    const char *name = arena_printf(t->arena, "dxil.use_of_a_passed_resource.%s", unique_word(t));
    Id template = ir_add_function(t->m, signature, 0), import = ir_add_function(t->m, signature, 0);
    dx_set_linkage(t, template, LinkageTypeExport,
                   arena_printf(t->arena, TEMPLATE_PREFIX "%s", name));
    dx_set_linkage(t, import, LinkageTypeImport, name);
    Builder here = t->b;
    Id caller = t->function;
    emit_template(t, *call, handler, template);
    t->b = here;
    t->function = caller;
    t->instruction = call->value;

    args[0] = import;
    Id result = build(&t->b, OpFunctionCall, result_type, args, count + 1);
    for (uint32_t i = 0; call->members && i < DX_MAX_MEMBERS; i++)
        if (call->used >> i & 1)
            call->members[i] = build_extract(&t->b, result, i);
    return call->type && !call->members ? result : 0;
}
