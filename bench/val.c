/* spk_validate beside libSPIRV-Tools' validator. */
#include "bench.h"

static bool run_ours(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    sample_start(sample);
    spk_status status = spk_validate(bench->context, input, NULL);
    sample_stop(sample);
    return status == SPK_OK;
}

static bool run_peer(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    spv_validator_options options = spvValidatorOptionsCreate();

    spv_const_binary_t binary = {input->data, input->size / 4};
    sample_start(sample);
    spv_result_t result = spvValidateWithOptions(bench->peer_context, options, &binary, NULL);
    sample_stop(sample);
    spvValidatorOptionsDestroy(options);
    return result == SPV_SUCCESS;
}

static bool run(Bench *bench)
{
    return compare(
        bench, &(Comparison){corpus_valid_modules(bench), run_ours, run_peer, "spirv-val", NULL});
}

const Job val_job = {"val", "validation, reading included", true, run};
