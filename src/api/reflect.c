#include "jobs/reflect/reflect.h"

#include "api/job.h"
#include "api/load.h"
#include "api/result.h"
#include "jobs/reflect/graph.h"
#include "jobs/reflect/live_inputs.h"
#include "spvkit/reflect.h"
#include "spvkit/text.h"

typedef struct ReflectCall {
    const spk_input *input;
    spk_buffer *output;
    const char *function; /* these two are for a graph */
    uint32_t flags;
    spk_reflection **reflection;
} ReflectCall;

static void create_reflection(Context *context, void *argument)
{
    const ReflectCall *call = argument;
    job_require(context, call->reflection, "reflection");
    const Module *m = load_module(context, call->input);
    spk_reflection *reflection = *call->reflection = result_create(context, sizeof *reflection);
    *reflection = reflect_module(m, result_memory(reflection));
}

spk_status spk_reflection_create(spk_context *context, const spk_input *input,
                                 spk_reflection **reflection)
{
    if (reflection)
        *reflection = NULL;
    ReflectCall call = {input, .reflection = reflection};
    spk_status status = job_run(context, create_reflection, &call, NULL);
    if (status != SPK_OK && reflection) {
        result_destroy(*reflection);
        *reflection = NULL;
    }
    return status;
}

void spk_reflection_destroy(spk_reflection *reflection)
{
    result_destroy(reflection);
}

static void reflect(Context *context, void *argument)
{
    const ReflectCall *call = argument;
    job_require(context, call->output, "json");
    Text text = {.arena = &context->arena};
    spk_reflection reflection = reflect_module(load_module(context, call->input), &context->arena);
    reflect_write_json(&reflection, &text);
    job_output(context, call->output, text.data, text.size);
}

spk_status spk_reflect(spk_context *context, const spk_input *input, spk_buffer *json)
{
    return job_run(context, reflect, &(ReflectCall){input, .output = json}, json);
}

static void find_live_inputs(Context *context, void *argument)
{
    const ReflectCall *call = argument;
    job_require(context, call->output, "list");
    Text text = {.arena = &context->arena};
    reflect_live_inputs(load_module(context, call->input), &text);
    job_output(context, call->output, text_string(&text), text.size);
}

spk_status spk_find_live_inputs(spk_context *context, const spk_input *input, spk_buffer *list)
{
    return job_run(context, find_live_inputs, &(ReflectCall){input, .output = list}, list);
}

static void draw(Context *context, void *argument)
{
    const ReflectCall *call = argument;
    job_require(context, call->output, "graph");
    job_check_flags(context, call->flags, SPK_CFG_INSTRUCTIONS);
    Text text = {.arena = &context->arena};
    graph_draw(load_module(context, call->input), &text, call->function,
               call->flags & SPK_CFG_INSTRUCTIONS);
    job_output(context, call->output, text.data, text.size);
}

spk_status spk_draw_cfg(spk_context *context, const spk_input *input, const char *function,
                        uint32_t flags, spk_buffer *graph)
{
    return job_run(context, draw, &(ReflectCall){input, graph, function, .flags = flags}, graph);
}
