/* spk_variants_make beside libSPIRV-Tools-opt doing the same specialization with -O. It is meant
 * for the module of ubershader.py, whose constants are all 0 or 1. */
#include <stdio.h>

#include "bench.h"

enum {
    CONSTANTS = 256
};

static uint32_t value_of(uint32_t id)
{
    return (id * 2654435761u >> 16) % 2;
}

static bool run_ours(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    spk_spec_value values[CONSTANTS];
    for (uint32_t id = 0; id < CONSTANTS; id++)
        values[id] = (spk_spec_value){id, value_of(id)};
    spk_variants *variants;
    spk_buffer output;
    if (spk_variants_create(bench->context, NULL, input, &variants) != SPK_OK)
        return false;
    sample_start(sample);
    spk_status status = spk_variants_make(bench->context, variants, values, CONSTANTS, &output);
    sample_stop(sample);
    sample_output(sample, output.data, output.size);
    spk_buffer_free(bench->context, &output);
    spk_variants_destroy(variants);
    return status == SPK_OK;
}

static bool run_peer(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    char defaults[CONSTANTS * 8];
    size_t length = (size_t)snprintf(defaults, sizeof defaults, "--set-spec-const-default-value=");
    for (uint32_t id = 0; id < CONSTANTS; id++)
        length += (size_t)snprintf(defaults + length, sizeof defaults - length, "%u:%u ", id,
                                   value_of(id));
    const char *flags[] = {defaults, "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"};
    return peer_optimize(bench, input, flags, COUNT_OF(flags), false, sample, NULL);
}

static bool run_variants(Bench *bench)
{
    InputVec inputs = corpus_valid_modules(bench);
    spk_set_flags(bench->context, SPK_SKIP_VALIDATION);
    return compare(bench, &(Comparison){inputs, run_ours, run_peer, "spirv-opt", NULL});
}

const Job variants_job = {"variants", "one variant of a prepared module, without validation", false,
                          run_variants};
