#include "jobs/dxil/dxil.h"

#include "api/job.h"
#include "api/load.h"
#include "driver/recipe.h"

typedef struct TranslateCall {
    const spk_dxil_options *options;
    const spk_input *input;
    spk_buffer *output;
} TranslateCall;

static void translate(Context *context, void *argument)
{
    const TranslateCall *call = argument;
    spk_dxil_options options;
    job_options(context, &options, sizeof options, call->options);
    job_require(context, call->output, "output");
    job_check_flags(context, options.flags, SPK_DXIL_DXC_DEFAULTS);
    load_begin(context, call->input);

    Module *m = dxil_translate(context, &options, call->input->data, call->input->size);
    if (options.flags & SPK_DXIL_MAXIMAL_RECONVERGENCE)
        recipe_run_pass(m, "--modify-maximal-reconvergence=add", (PassSettings){0});
    bool validates = !(context->flags & SPK_SKIP_VALIDATION);
    if (validates)
        check_output(m);
    if (options.recipe && recipe_run(options.recipe, m) && validates)
        check_output(m);
    output_module(m, call->output);
}

spk_status spk_translate_dxil(spk_context *context, const spk_dxil_options *options,
                              const spk_input *input, spk_buffer *output)
{
    return job_run(context, translate, &(TranslateCall){options, input, output}, output);
}

size_t spk_dxil_binding_size(void)
{
    return sizeof(spk_dxil_binding);
}
