/* Operations with an operand that DXIL computes and SPIR-V fixes, such as the resource. They are
 * emitted once for each value that it may have. */
#include "jobs/dxil/lower/templates.h"

static void keep_result(Translator *t, Id *variable, Id value)
{
    if (!value)
        return;
    if (!*variable)
        *variable = ir_add_local(t->m, t->function, dx_type_of(t, value));
    build_store(&t->b, *variable, value);
}

Id dx_switch(Translator *t, DxCall *call, Id selector, const uint32_t *values, uint32_t count,
             DxCase *emit, const void *user)
{
    if (count == 1)
        return emit(t, call, 0, user);
    Id head = t->b.block, end = dx_new_block(t), result = 0, members[DX_MAX_MEMBERS] = {0};
    WordVec operands = {0};
    vec_push(t->arena, &operands, selector);
    for (uint32_t which = 0; which < count; which++) {
        t->b.block = dx_new_block(t);
        if (which)
            vec_push(t->arena, &operands, values[which]);
        vec_push(t->arena, &operands, t->b.block);
        DxCall copy = *call;
        Id own_members[DX_MAX_MEMBERS] = {0};
        copy.members = call->members ? own_members : NULL;
        Id value = emit(t, &copy, which, user);
        keep_result(t, &result, call->type ? value : 0);
        for (uint32_t i = 0; i < DX_MAX_MEMBERS; i++)
            keep_result(t, &members[i], own_members[i]);
        dx_emit(t, OpBranch, 0, end);
    }
    t->b.block = head;
    build(&t->b, OpSwitch, 0, operands.data, operands.count);
    t->b.block = end;
    for (uint32_t i = 0; call->members && i < DX_MAX_MEMBERS; i++)
        if (members[i])
            call->members[i] = build_load(&t->b, members[i]);
    return result ? build_load(&t->b, result) : 0;
}

typedef struct Choice {
    DxHandler *handler;
    const LlvmValue *handle;
    ResourceVec resources;
} Choice;

static Id emit_for_resource(Translator *t, DxCall *call, uint32_t which, const void *user)
{
    const Choice *choice = user;
    ValueInfo *info = dx_info(t, choice->handle);
    info->resource = choice->resources.data[which];
    Id result = dx_for_chosen_resources(t, call, choice->handler);
    info->resource = NULL;
    return result;
}

/* It has no form that is given its derivatives, so all lanes ask of every resource. */
static Id select_level(Translator *t, DxCall *call, Id key, const uint32_t *keys,
                       const Choice *choice)
{
    Id level = emit_for_resource(t, call, 0, choice);
    for (uint32_t i = 1; i < choice->resources.count; i++) {
        Id other = emit_for_resource(t, call, i, choice);
        level =
            build_select(&t->b, build_compare_with(&t->b, OpIEqual, key, keys[i]), other, level);
    }
    return level;
}

static Id choose(Translator *t, DxCall *call, const Choice *choice)
{
    uint32_t count = choice->resources.count, *keys = arena_array(t->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = dx_resource_key(t, choice->resources.data[i]);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (keys[earlier] == keys[i])
                dx_unsupported(t, "a handle may name either of two resources at one binding");
    }
    Id key = build_extract(&t->b, dx_handle_value(t, choice->handle), HANDLE_KEY);
    if (call->opcode == DxCalculateLOD)
        return select_level(t, call, key, keys, choice);
    dx_take_gradients(t, call);
    return dx_switch(t, call, key, keys, count, emit_for_resource, choice);
}

Id dx_for_chosen_resources(Translator *t, DxCall *call, DxHandler *handler)
{
    bool is_foreign = false;
    /* No operation has a handle later than its second operand. */
    for (uint32_t i = 0; i < MIN(call->count, 2); i++) {
        const LlvmValue *handle = call->operands[i];
        if (!dx_is_handle(handle->type))
            continue;
        if (!dx_info(t, handle)->resource) {
            Choice choice = {handler, handle, dx_resources_of(t, handle)};
            if (choice.resources.count > 1)
                return choose(t, call, &choice);
        }
        is_foreign |= dx_resource_of(t, handle)->is_foreign;
    }
    return is_foreign ? dx_call_template(t, call, handler) : handler(t, call);
}
