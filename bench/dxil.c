/* spk_translate_dxil with its validation, beside spirv-val alone on the result; and the size after
 * -O, beside that of DXC's own SPIR-V. */
#include <inttypes.h>
#include <stdio.h>

#include "bench.h"

static bool translate(Bench *bench, const spk_input *input, const spk_recipe *recipe,
                      Sample *sample)
{
    spk_dxil_options options = {.size = sizeof options, .recipe = recipe};
    spk_buffer output;
    sample_start(sample);
    spk_status status = spk_translate_dxil(bench->context, &options, input, &output);
    sample_stop(sample);
    sample_output(sample, output.data, output.size);
    spk_buffer_free(bench->context, &output);
    return status == SPK_OK;
}

static bool run_ours(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    return translate(bench, input, NULL, sample);
}

static bool run_peer(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    spk_buffer module;
    if (spk_translate_dxil(bench->context, NULL, input, &module) != SPK_OK)
        return false;
    sample_start(sample);
    spv_result_t result =
        spvValidateBinary(bench->peer_context, module.data, module.size / 4, NULL);
    sample_stop(sample);
    sample_output(sample, module.data, module.size);
    spk_buffer_free(bench->context, &module);
    return result == SPV_SUCCESS;
}

/* NAME.ref.spv is the reference for NAME.dxil. */
static bool compare_sizes(Bench *bench, const InputVec *inputs)
{
    spk_recipe *recipe;
    if (spk_recipe_create(bench->context, &recipe) != SPK_OK ||
        spk_recipe_add(bench->context, recipe, "-O") != SPK_OK)
        return false;
    InputVec references = corpus_read(bench, ".ref.spv");
    Sample ours = {0}, theirs = {0};
    uint32_t count = 0;
    vec_foreach(const spk_input, reference, &references) {
        int stem = (int)(strlen(reference->name) - strlen(".ref.spv"));
        const char *name = arena_printf(bench->arena, "%.*s.dxil", stem, reference->name);
        vec_foreach(const spk_input, input, inputs) {
            if (strcmp(input->name, name) == 0 && translate(bench, input, recipe, &ours)) {
                sample_output(&theirs, reference->data, reference->size);
                count++;
            }
        }
    }
    if (count)
        printf("  after -O, %u modules have %" PRIu64 " instructions to DXC's %" PRIu64 ": %.3f\n",
               count, ours.instructions, theirs.instructions,
               (double)ours.instructions / (double)theirs.instructions);
    return true;
}

static bool run(Bench *bench)
{
    InputVec inputs = corpus_read(bench, ".dxil");
    if (!inputs.count) {
        printf("  the corpus has no .dxil file, so this is tests/hlsl\n");
        vec_push(bench->arena, &bench->paths, "tests/hlsl");
        inputs = corpus_read(bench, ".dxil");
    }
    spk_set_flags(bench->context, 0);
    return compare(bench, &(Comparison){inputs, run_ours, run_peer, "spirv-val", NULL}) &&
           compare_sizes(bench, &inputs);
}

const Job dxil_job = {"dxil", "translating and validating .dxil files", true, run};
