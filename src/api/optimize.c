#include "api/job.h"
#include "api/load.h"
#include "recipe/recipe.h"

typedef struct OptimizeCall {
    const Recipe *recipe;
    const spk_input *input;
    spk_buffer *output;
} OptimizeCall;

static void optimize(Context *context, void *argument)
{
    const OptimizeCall *call = argument;
    job_require(context, call->output, "output");
    uint32_t flags = context->flags;
    if (call->recipe && call->recipe->takes_raw_hlsl)
        context->flags |= SPK_BEFORE_HLSL_LEGALIZATION;
    Module *m = load_module(context, call->input);
    bool changed = call->recipe && recipe_run(call->recipe, m);
    bool was_relaxed = context->flags != flags;
    context->flags = flags;
    if ((changed || was_relaxed) && !(flags & SPK_SKIP_VALIDATION))
        check_output(m);
    output_module(m, call->output);
}

spk_status spk_optimize(spk_context *context, const spk_recipe *recipe, const spk_input *input,
                        spk_buffer *output)
{
    return job_run(context, optimize, &(OptimizeCall){recipe, input, output}, output);
}
