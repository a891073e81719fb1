#include "api/job.h"
#include "api/load.h"
#include "driver/recipe.h"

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
