#include "jobs/reflect/reflect.h"

#include "api/job.h"
#include "api/load.h"
#include "jobs/reflect/graph.h"
#include "spvkit/reflect.h"
#include "spvkit/text.h"

typedef struct ReflectCall {
    const spk_input *input;
    spk_buffer *json;
} ReflectCall;

static void reflect(Context *context, void *argument)
{
    const ReflectCall *call = argument;
    job_require(context, call->json, "json");
    Text text = {.arena = &context->arena};
    reflect_module(load_module(context, call->input), &text);
    job_output(context, call->json, text.data, text.size);
}

spk_status spk_reflect(spk_context *context, const spk_input *input, spk_buffer *json)
{
    return job_run(context, reflect, &(ReflectCall){input, json}, json);
}

typedef struct DrawCall {
    const spk_input *input;
    const char *function;
    uint32_t flags;
    spk_buffer *graph;
} DrawCall;

static void draw(Context *context, void *argument)
{
    const DrawCall *call = argument;
    job_require(context, call->graph, "graph");
    job_check_flags(context, call->flags, SPK_CFG_INSTRUCTIONS);
    Text text = {.arena = &context->arena};
    graph_draw(load_module(context, call->input), &text, call->function,
               call->flags & SPK_CFG_INSTRUCTIONS);
    job_output(context, call->graph, text.data, text.size);
}

spk_status spk_draw_cfg(spk_context *context, const spk_input *input, const char *function,
                        uint32_t flags, spk_buffer *graph)
{
    return job_run(context, draw, &(DrawCall){input, function, flags, graph}, graph);
}
