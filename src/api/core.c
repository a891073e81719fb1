#include "api/job.h"
#include "base/bounds.h"
#include "base/heap.h"
#include "base/spelling.h"
#include "spirv/target.h"

spk_context *spk_context_create(const spk_allocator *allocator)
{
    static const spk_allocator heap = {NULL, heap_allocate, heap_release};
    if (!allocator)
        allocator = &heap;
    if (!allocator->allocate || !allocator->release)
        return NULL;
    Context *context = allocator->allocate(allocator->user, sizeof *context);
    if (context)
        *context =
            (Context){.allocator = *allocator,
                      .arena = {.context = context},
                      .scratch = {.context = context},
                      .target = target_table,
                      .chosen = {.target = target_table},
                      .limits = {[SPK_MAX_STRUCT_MEMBERS] = 16383,
                                 [SPK_MAX_STRUCT_DEPTH] = LIMIT_TYPE_NESTING,
                                 [SPK_MAX_LOCAL_VARIABLES] = 524287,
                                 [SPK_MAX_GLOBAL_VARIABLES] = 65535,
                                 [SPK_MAX_SWITCH_BRANCHES] = 16383,
                                 [SPK_MAX_FUNCTION_ARGS] = 255,
                                 [SPK_MAX_CONTROL_FLOW_NESTING_DEPTH] = LIMIT_CONTROL_FLOW_NESTING,
                                 [SPK_MAX_ACCESS_CHAIN_INDEXES] = 255,
                                 [SPK_MAX_ID_BOUND] = LIMIT_ID_BOUND}};
    return context;
}

void spk_context_trim(spk_context *context)
{
    if (!context)
        return;
    job_end(context);
    arena_destroy(&context->scratch);
    arena_destroy(&context->arena);
}

void spk_context_destroy(spk_context *context)
{
    spk_context_trim(context);
    if (context)
        context->allocator.release(context->allocator.user, context, sizeof *context);
}

void spk_set_diagnostic_callback(spk_context *context, spk_diagnostic_callback callback, void *user)
{
    context->on_diagnostic = context->chosen.on_diagnostic = callback;
    context->diagnostic_user = context->chosen.diagnostic_user = user;
}

void spk_set_text_callback(spk_context *context, spk_text_callback callback, void *user)
{
    context->on_text = callback;
    context->text_user = user;
}

void spk_set_flags(spk_context *context, uint32_t flags)
{
    context->flags = context->chosen.flags = flags;
}

static void set_target(Context *context, void *argument)
{
    const char *name = *(const char **)argument;
    const Target *target = name ? target_find(name) : target_table;
    if (!target) {
        Spelling spelling = spelling_start(name, strlen(name));
        for (target = target_table; target->name; target++)
            spelling_consider(&spelling, target->name);
        fail(context, SPK_INVALID_ARGUMENT, "unknown target environment '%s'; try '%s'", name,
             spelling.best ? spelling.best : "vulkan1.3");
    }
    context->chosen.target = target;
}

spk_status spk_set_target_env(spk_context *context, const char *name)
{
    return job_run(context, set_target, &name, NULL);
}

void spk_buffer_free(spk_context *context, spk_buffer *buffer)
{
    if (!buffer || !buffer->data)
        return;
    context->allocator.release(context->allocator.user, buffer->data, buffer->size + 1);
    *buffer = (spk_buffer){0};
}

const char *spk_status_name(spk_status status)
{
    switch (status) {
    case SPK_OK: return "ok";
    case SPK_INVALID_INPUT: return "invalid input";
    case SPK_INVALID_ARGUMENT: return "invalid argument";
    case SPK_UNSUPPORTED: return "unsupported";
    case SPK_LIMIT_EXCEEDED: return "limit exceeded";
    case SPK_OUT_OF_MEMORY: return "out of memory";
    case SPK_INVALID_OUTPUT: return "invalid output";
    }
    return "unknown status";
}

size_t spk_diagnostic_size(void)
{
    return sizeof(spk_diagnostic);
}

const char *spk_version(void)
{
    return SPVKIT_VERSION;
}
