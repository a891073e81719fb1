/* spk_optimize beside libSPIRV-Tools-opt. */
#include "bench.h"

typedef struct Settings {
    const char *flags[4]; /* the same for both tools; NULL ends them */
    bool validates, takes_raw_hlsl;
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
bool peer_optimize(const Bench *bench, const spk_input *input, const char **flags, size_t count,
                   bool validates, Sample *sample, spv_binary *kept)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(bench->peer_env);
    spvOptimizerRegisterPassesFromFlags(optimizer, flags, count);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(options, validates);

    spv_binary output = NULL;
    sample_start(sample);
    spv_result_t result =
        spvOptimizerRun(optimizer, input->data, input->size / 4, &output, options);
    sample_stop(sample);
    if (result == SPV_SUCCESS)
        sample_output(sample, output->code, output->wordCount * 4);

    if (kept)
        *kept = output;
    else
        spvBinaryDestroy(output);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return result == SPV_SUCCESS;
}

static bool run_peer(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    const Settings *settings = user;
    size_t count = 0;
    while (settings->flags[count])
        count++;
    return peer_optimize(bench, input, (const char **)settings->flags, count, settings->validates,
                         sample, NULL);
}

static bool run_with(Bench *bench, Settings settings)
{
    InputVec inputs =
        settings.takes_raw_hlsl ? corpus_read(bench, ".raw.spv") : corpus_valid_modules(bench);
    spk_set_flags(bench->context, settings.validates ? 0 : SPK_SKIP_VALIDATION);
    if (spk_recipe_create(bench->context, &settings.recipe) != SPK_OK)
        return false;
    for (const char **flag = settings.flags; *flag; flag++)
        if (spk_recipe_add(bench->context, settings.recipe, *flag) != SPK_OK)
            return false;
    return compare(bench, &(Comparison){inputs, run_ours, run_peer, "spirv-opt", &settings});
}

static bool run_opt(Bench *bench)
{
    return run_with(bench, (Settings){.flags = {"-O"}});
}

static bool run_validated(Bench *bench)
{
    return run_with(bench, (Settings){.flags = {"-O"}, .validates = true});
}

static bool run_size(Bench *bench)
{
    return run_with(bench, (Settings){.flags = {"-Os"}});
}

static bool run_legalize(Bench *bench)
{
    return run_with(bench, (Settings){.flags = {"--legalize-hlsl", "-O", "--trim-capabilities"},
                                      .takes_raw_hlsl = true});
}

static bool run_read_write(Bench *bench)
{
    return run_with(bench, (Settings){.validates = false});
}

const Job opt_job = {"opt", "-O, without validation", true, run_opt};
const Job opt_validated_job = {"opt-validated", "-O, with both validators on", true, run_validated};
const Job opt_size_job = {"opt-size", "-Os, without validation", false, run_size};
const Job legalize_job = {"legalize", "--legalize-hlsl -O --trim-capabilities on .raw.spv files",
                          false, run_legalize};
const Job read_write_job = {"read-write", "reading and writing, with no pass", true,
                            run_read_write};
