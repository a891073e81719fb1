#include "jobs/reflect/reflect.h"

#include "api/job.h"
#include "api/load.h"
#include "spvkit/reflect.h"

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
