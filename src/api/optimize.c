#include "api/job.h"
#include "api/load.h"
#include "driver/recipe.h"

uint32_t load_relax_for(Context *context, const spk_recipe *recipe)
{
    uint32_t flags = context->flags;
    if (recipe && recipe->takes_raw_hlsl)
        context->flags |= SPK_BEFORE_HLSL_LEGALIZATION;
    return flags;
}

void optimize_loaded(Module *m, const spk_recipe *recipe, uint32_t flags)
{
    bool changed = recipe && recipe_run(recipe, m);
    bool was_relaxed = m->context->flags != flags;
    m->context->flags = flags;
    if ((changed || was_relaxed || context_checks_each_step(m->context)) &&
        !(flags & SPK_SKIP_VALIDATION))
        check_output(m);
}

Module *load_and_optimize(Context *context, const spk_recipe *recipe, const spk_input *input)
{
    uint32_t flags = load_relax_for(context, recipe);
    Module *m = load_module(context, input);
    optimize_loaded(m, recipe, flags);
    return m;
}

typedef struct OptimizeCall {
    const Recipe *recipe;
    const spk_input *input;
    spk_buffer *output;
} OptimizeCall;

static void optimize(Context *context, void *argument)
{
    const OptimizeCall *call = argument;
    job_require(context, call->output, "output");
    output_module(load_and_optimize(context, call->recipe, call->input), call->output);
}

spk_status spk_optimize(spk_context *context, const spk_recipe *recipe, const spk_input *input,
                        spk_buffer *output)
{
    return job_run(context, optimize, &(OptimizeCall){recipe, input, output}, output);
}
