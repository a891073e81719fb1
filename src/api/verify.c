#include "jobs/verify/verify.h"

#include "api/job.h"
#include "api/load.h"
#include "driver/recipe.h"
#include "os/process.h"

typedef struct CreateCall {
    const spk_verifier_options *options;
    spk_verifier **verifier;
} CreateCall;

static void create_verifier(Context *context, void *argument)
{
    const CreateCall *call = argument;
    job_require(context, call->verifier, "verifier");
    *call->verifier = NULL;
    spk_verifier_options options;
    job_options(context, &options, sizeof options, call->options);
    job_check_flags(context, options.flags, SPK_VERIFY_AS_PIPELINE);
    *call->verifier = verifier_create(context, &options);
}

spk_status spk_verifier_create(spk_context *context, const spk_verifier_options *options,
                               spk_verifier **verifier)
{
    return job_run(context, create_verifier, &(CreateCall){options, verifier}, NULL);
}

void spk_verifier_destroy(spk_verifier *verifier)
{
    if (verifier)
        verifier_destroy(verifier);
}

typedef struct VerifyCall {
    spk_verifier *verifier;
    const spk_input *inputs[SIDE_COUNT];
    size_t counts[SIDE_COUNT];
    const Recipe *recipe;
    spk_verdict *verdict;
    spk_buffer *output;
} VerifyCall;

static void start_call(Context *context, const VerifyCall *call, const char *output_name)
{
    job_require(context, call->verdict, "verdict");
    *call->verdict = SPK_UNDECIDED;
    job_require(context, call->verifier, "verifier");
    job_require(context, call->output, output_name);
}

static void verify(Context *context, void *argument)
{
    const VerifyCall *call = argument;
    start_call(context, call, "report");
    Request request = {0};
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        if (!call->counts[side] || !call->inputs[side])
            fail(context, SPK_INVALID_ARGUMENT, "each side needs at least one module");
        for (size_t i = 0; i < call->counts[side]; i++)
            request_add(&context->arena, &request, side,
                        binary_write(load_module(context, &call->inputs[side][i])));
    }
    context->input_name = NULL;
    Outcome outcome = verifier_ask(context, call->verifier, &request);
    job_output(context, call->output, outcome.report, strlen(outcome.report));
    *call->verdict = outcome.verdict;
}

spk_status spk_verify(spk_context *context, spk_verifier *verifier, const spk_input *a,
                      size_t a_count, const spk_input *b, size_t b_count, spk_verdict *verdict,
                      spk_buffer *report)
{
    VerifyCall call = {verifier, {a, b}, {a_count, b_count}, NULL, verdict, report};
    return job_run(context, verify, &call, report);
}

static void optimize_verified(Context *context, void *argument)
{
    const VerifyCall *call = argument;
    start_call(context, call, "output");
    uint32_t flags = load_relax_for(context, call->recipe);
    Module *m = load_module(context, call->inputs[SIDE_A]);
    Words original = binary_write(m);
    optimize_loaded(m, call->recipe, flags);
    *call->verdict =
        verifier_check_recipe(context, call->verifier, call->recipe, original, binary_write(m));
    if (*call->verdict == SPK_DIFFERENT)
        fail_reported(context, SPK_INVALID_OUTPUT);
    output_module(m, call->output);
}

spk_status spk_optimize_verified(spk_context *context, spk_verifier *verifier,
                                 const spk_recipe *recipe, const spk_input *input,
                                 spk_buffer *output, spk_verdict *verdict)
{
    VerifyCall call = {verifier, {input}, {1}, recipe, verdict, output};
    return job_run(context, optimize_verified, &call, output);
}

void spk_verify_serve(void)
{
    Context *context = spk_context_create(NULL);
    if (!context)
        process_leave(1);
    verifier_serve(context);
}
