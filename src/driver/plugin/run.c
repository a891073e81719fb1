/* One run of a plugin's pass: its start and end, its errors, and the services that it may call. */
#include "driver/plugin/host.h"

const char *host_describe(const Host *h)
{
    return arena_printf(h->m->arena, "pass '%s' of plugin '%s'", h->plugin->info->name,
                        h->plugin->plugin->name);
}

void host_fail(Host *h, Id at, const char *format, ...)
{
    Text message = {.arena = h->m->arena};
    text_put(&message, host_describe(h));
    if (h->call)
        text_printf(&message, " made a wrong call to %s: ", h->call);
    else
        text_put(&message, " left the module invalid: ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    h->blamed = true;
    ir_fail(h->m, SPK_INVALID_OUTPUT, at, "%s", text_string(&message));
}

void host_note_failure(Host *h, spk_status status)
{
    h->owner->call = h->call;
    h->owner->blamed = h->blamed;
    for (Host *each = h->owner; each; each = each->next_neighbour)
        each->status = status;
}

NORETURN static void fail_handle(Host *h, Id id, const char *wanted)
{
    const Module *m = h->m;
    if (!id)
        host_fail(h, 0, "the handle is zero, where %s is needed", wanted);
    if (is_section(id))
        host_fail(h, 0, "handle %u is a section, not %s", id, wanted);
    if (host_is_live(m, id))
        host_fail(h, id, "handle %u is an %s, not %s", id, op_name(ir_op(m, id)), wanted);
    if (id < m->id_count && ir_is_erased(m, id))
        host_fail(h, 0, "handle %u is stale: %s was erased", id, ir_describe(m, id));
    host_fail(h, 0, "%u is not a handle in this module", id);
}

typedef struct Refusal {
    Host *h;
    Id id;
    const char *wanted;
} Refusal;

static void refuse(Context *context, void *argument)
{
    (void)context;
    const Refusal *refusal = argument;
    fail_handle(refusal->h, refusal->id, refusal->wanted);
}

void host_refuse(Host *h, const char *call, Id id, const char *wanted)
{
    if (!id || h->status)
        return;
    h->call = call;
    host_note_failure(h, context_try(h->m->context, refuse, &(Refusal){h, id, wanted}));
}

Inst *host_expect(Host *h, Id id)
{
    if (!host_is_live(h->m, id))
        fail_handle(h, id, "an instruction");
    return ir_inst(h->m, id);
}

Inst *host_expect_op(Host *h, Id id, uint32_t op)
{
    if (!host_is_live(h->m, id) || ir_op(h->m, id) != op)
        fail_handle(h, id, arena_printf(h->m->arena, "an %s", op_name(op)));
    return ir_inst(h->m, id);
}

Inst *host_expect_result(Host *h, Id id)
{
    if (!host_is_live(h->m, id) ||
        !(ir_has_result(ir_inst(h->m, id)) || ir_op(h->m, id) == IR_UNKNOWN_RESULT))
        fail_handle(h, id, "an instruction with a result");
    return ir_inst(h->m, id);
}

bool host_is_frozen(const Module *m, Id id)
{
    return m->first_unknown && (ir_is_pinned(m, id) || bitset_has(&m->frozen, id) ||
                                bitset_has(&m->frozen, ir_function_of(m, id)));
}

Inst *host_expect_editable(Host *h, Id id)
{
    Inst *inst = host_expect(h, id);
    if (host_is_frozen(h->m, id))
        host_fail(h, id,
                  "this is frozen, as it or its function involves words that spvkit's "
                  "grammar lacks");
    return inst;
}

void host_expect_pointer(Host *h, const void *pointer, const char *name)
{
    if (!pointer)
        host_fail(h, 0, "'%s' is NULL", name);
}

void host_touch(Host *h)
{
    h->changed = h->unsettled = true;
    h->whole_id_count = 0;
    h->m->pristine = false;
}

IdVec host_list_start(Host *h)
{
    h->list_stamp++;
    return (IdVec){0};
}

void host_list_add(Host *h, IdVec *list, Id id)
{
    if (host_list_has(h, id))
        return;
    map_set(&h->list_stamps, id, h->list_stamp);
    vec_push(h->m->arena, list, id);
}

const Id *host_list_end(Host *h, IdVec *list)
{
    vec_push(h->m->arena, list, 0);
    return list->data;
}

const char *host_option(Host *h, const char *name)
{
    host_expect_pointer(h, name, "name");
    for (const spk_option *option = h->plugin->info->options; option && option->name; option++)
        if (strcmp(option->name, name) == 0)
            return plugin_find_option(h->pass->value, name);
    host_fail(h, 0, "the pass declares no option '%s'", name);
}

void host_report(Host *h, uint32_t level, Id at, const char *format, va_list arguments)
{
    static const spk_severity severities[] = {[SPK_REPORT_NOTE] = SPK_NOTE,
                                              [SPK_REPORT_WARNING] = SPK_WARNING,
                                              [SPK_REPORT_ERROR] = SPK_ERROR};
    host_expect_pointer(h, format, "format");
    if (level >= COUNT_OF(severities))
        host_fail(h, 0, "%u is not a level", level);
    if (at)
        ir_resolve_args(h->m, host_expect(h, at));
    Text message = {.arena = h->m->arena};
    text_vprintf(&message, format, arguments);
    ir_report(h->m, severities[level], at, "%s [%s]", text_string(&message), h->plugin->info->name);
    h->owner->reported_error |= level == SPK_REPORT_ERROR;
}

const char *host_text(Host *h, Id id)
{
    if (id)
        ir_resolve_args(h->m, host_expect(h, id));
    return id ? ir_instruction_text(h->m, id) : NULL;
}

void *host_allocate(Host *h, size_t size)
{
    return arena_alloc_zeroed(h->m->arena, size);
}

bool host_has_extension(Host *h, const char *name)
{
    host_expect_pointer(h, name, "name");
    return ir_find_extension(h->m, name);
}

const Id *host_annotations(Host *h, Id target)
{
    IdVec list = {0};
    if (target && !is_annotation(host_expect(h, target)))
        ir_foreach_annotation(h->m, target, id)
            vec_push(h->m->arena, &list, id);
    return host_list_end(h, &list);
}

bool host_run_builtin(Host *h, const char *flag)
{
    host_expect_pointer(h, flag, "flag");
    host_settle(h);
    answers_forget(h);
    bool changed = h->services->run_builtin(h->m, flag, h->pass->settings);
    h->changed |= changed;
    h->settled_id_count = h->whole_id_count = h->m->id_count;
    h->type_marks = (IndexMap){.arena = h->m->arena};
    live_uses_reset(h);
    flow_reset(h);
    return changed;
}

void host_start(Host *h, Module *m, Host *owner)
{
    *h = (Host){.table = host_table,
                .m = m,
                .pass = owner->pass,
                .plugin = owner->plugin,
                .services = owner->services,
                .owner = owner,
                .settled_id_count = m->id_count,
                .whole_id_count = m->id_count,
                .scratch_mark = arena_mark(&m->context->scratch),
                .type_marks = {.arena = m->arena},
                .list_stamps = {.arena = m->arena}};
    h->table.user = h->plugin->info->user;
    h->table.input_name = m->name;
    h->table.target_env = m->context->target->name;
    h->table.spirv_version = m->version;
    flow_reset(h);
    answers_forget(h);
}

Changes plugin_run(Pass *pass, const PluginPass *plugin, PluginServices *services)
{
    Context *context = pass->m->context;
    Host h = {.pass = pass, .plugin = plugin, .services = services};
    host_start(&h, pass->m, &h);

    jmp_buf *outer = context->escape;
    context->escape = &h.escape;
    plugin->info->run(&h.table);
    context->escape = outer;

    if (h.status && !h.blamed && h.status != SPK_OUT_OF_MEMORY)
        ir_fail(h.m, h.status == SPK_INVALID_ARGUMENT ? SPK_INVALID_OUTPUT : h.status, 0,
                "%s failed in its call to %s", host_describe(&h), h.call);
    if (h.status || h.reported_error)
        fail_reported(context, h.status ? h.status : SPK_INVALID_INPUT);
    h.call = NULL;
    host_settle(&h);
    return h.changed ? CHANGED_ALL : 0;
}
