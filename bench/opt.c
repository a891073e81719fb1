/* spk_optimize beside libSPIRV-Tools-opt. */
#include "bench.h"

typedef struct Settings {
    const char *flag; /* the same for both tools; NULL for no pass */
    bool validates;
    spk_recipe *recipe;
} Settings;

static bool run_ours(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    const Settings *settings = user;
    spk_buffer output;
    sample_start(sample);
    spk_status status = spk_optimize(bench->context, settings->recipe, input, &output);
    sample_stop(sample);
    sample_output(sample, output.data, output.size);
    spk_buffer_free(bench->context, &output);
    return status == SPK_OK;
}

/* An optimizer is good for one run. Making it is not counted against the peer. */
static bool run_peer(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    const Settings *settings = user;
    spv_optimizer_t *optimizer = spvOptimizerCreate(bench->peer_env);
    if (settings->flag)
        spvOptimizerRegisterPassFromFlag(optimizer, settings->flag);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(options, settings->validates);

    spv_binary output = NULL;
    sample_start(sample);
    spv_result_t result =
        spvOptimizerRun(optimizer, input->data, input->size / 4, &output, options);
    sample_stop(sample);
    if (result == SPV_SUCCESS)
        sample_output(sample, output->code, output->wordCount * 4);

    spvBinaryDestroy(output);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return result == SPV_SUCCESS;
}

static bool run_with(Bench *bench, Settings settings)
{
    InputVec inputs = corpus_valid_modules(bench);
    spk_set_flags(bench->context, settings.validates ? 0 : SPK_SKIP_VALIDATION);
    if (spk_recipe_create(bench->context, &settings.recipe) != SPK_OK)
        return false;
    if (settings.flag && spk_recipe_add(bench->context, settings.recipe, settings.flag) != SPK_OK)
        return false;
    return compare(bench, &(Comparison){inputs, run_ours, run_peer, "spirv-opt", &settings});
}

static bool run_opt(Bench *bench)
{
    return run_with(bench, (Settings){.flag = "-O"});
}

static bool run_validated(Bench *bench)
{
    return run_with(bench, (Settings){.flag = "-O", .validates = true});
}

static bool run_size(Bench *bench)
{
    return run_with(bench, (Settings){.flag = "-Os"});
}

static bool run_read_write(Bench *bench)
{
    return run_with(bench, (Settings){0});
}

const Job opt_job = {"opt", "-O, without validation", true, run_opt};
const Job opt_validated_job = {"opt-validated", "-O, with both validators on", true, run_validated};
const Job opt_size_job = {"opt-size", "-Os, without validation", false, run_size};
const Job read_write_job = {"read-write", "reading and writing, with no pass", true,
                            run_read_write};
