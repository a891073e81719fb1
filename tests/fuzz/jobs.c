/* The jobs that every reader's output goes through. */
#include <stdio.h>
#include <stdlib.h>

#include "driver/recipe.h"
#include "fuzz.h"
#include "harness/random.h"

uint32_t fuzz_random(uint64_t *state, size_t bound)
{
    return (uint32_t)(random_bits(state) % bound);
}

void fuzz_require(bool condition, const char *promise)
{
    if (condition)
        return;
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

static void read_diagnostic(void *user, const spk_diagnostic *diagnostic)
{
    (void)user;
    const char *texts[] = {diagnostic->message, diagnostic->instruction, diagnostic->function,
                           diagnostic->source_file, diagnostic->excerpt};
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        length += texts[i] ? strlen(texts[i]) : 0;
    fuzz_require(length > 0, "a diagnostic says something");
}

spk_context *fuzz_context(void)
{
    spk_context *context = spk_context_create(NULL);
    spk_set_diagnostic_callback(context, read_diagnostic, NULL);
    return context;
}

/* What no bare pass name reaches: recipes, and options that the seeds are likely to match. */
static const char *const other_flags[] = {"--convert-to-sampled-image=0:0 0:1 0:2",
                                          "--loop-unroll-partial=3",
                                          "--modify-maximal-reconvergence=add",
                                          "--modify-maximal-reconvergence=remove",
                                          "--set-spec-const-default-value=0:1",
                                          "--spec=0=1",
                                          "--struct-packing=Data:hlslCbuffer",
                                          "--struct-packing=Data:std140",
                                          "--switch-descriptorset=0:1",
                                          "--legalize-hlsl",
                                          "-Os"};

/* A few passes, chosen by the header's generator word so that the fuzzer can steer them. */
static void add_chosen_passes(spk_context *context, spk_recipe *recipe, const spk_input *input)
{
    uint32_t generator = 0;
    if (input->size >= 12)
        memcpy(&generator, (const char *)input->data + 8, sizeof generator);
    size_t count = 1;
    while (builtin_flags[count].option.name)
        count++;
    uint64_t state = generator;
    for (uint32_t left = 1 + fuzz_random(&state, 3); left; left--) {
        size_t choice = fuzz_random(&state, count + COUNT_OF(other_flags));
        /* A bare name is refused if the pass needs options. */
        spk_recipe_add(context, recipe,
                       choice < count ? builtin_flags[choice].option.name
                                      : other_flags[choice - count]);
    }
}

/* `flag` is NULL for the chosen passes. */
static spk_status optimize(spk_context *context, const spk_input *input, const char *flag)
{
    spk_recipe *recipe;
    spk_recipe_create(context, &recipe);
    if (flag)
        fuzz_require(spk_recipe_add(context, recipe, flag) == SPK_OK, "the recipe exists");
    else
        add_chosen_passes(context, recipe, input);
    spk_buffer output;
    spk_status status = spk_optimize(context, recipe, input, &output);
    fuzz_require((status == SPK_OK) == (output.size > 0), "only success gives output");
    spk_buffer_free(context, &output);
    spk_recipe_destroy(recipe);
    return status;
}

/* Cuts the module at its functions, and links it with the library that they make. */
static void cut_and_link(spk_context *context, const spk_input *input)
{
    const spk_names all = {(const char *[]){"*"}, 1};
    const spk_library_options cut = {
        .size = sizeof cut, .flags = SPK_LIBRARY_DROP_ENTRY_POINTS, .exports = all};
    const spk_link_options join = {
        .size = sizeof join, .flags = SPK_LINK_ALLOW_PARTIAL_LINKAGE, .overrides = all};
    spk_buffer library, output;
    if (spk_make_library(context, input, &cut, &library) != SPK_OK)
        return;
    const spk_input parts[] = {{library.data, library.size, "library"}, *input};
    spk_link(context, parts, 2, &join, &output);
    spk_buffer_free(context, &output);
    spk_buffer_free(context, &library);
}

static void optimize_pipeline(spk_context *context, const spk_input *input)
{
    const uint32_t flags = SPK_PIPELINE_MOVE_UNIFORMS | SPK_PIPELINE_FILL_MISSING |
                           SPK_PIPELINE_KNOWN_VERTEX_INPUTS | SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS;
    const spk_pipeline_options options = {sizeof options, flags, .color_attachments = 2,
                                          .vertex_inputs = 5};
    spk_buffer output, report;
    spk_pipeline(context, input, 1, &options, &output, NULL, &report);
    spk_buffer_free(context, &output);
    spk_buffer_free(context, &report);
}

void fuzz_module(spk_context *context, const void *data, size_t size)
{
    const spk_input input = {data, size, "fuzz"};
    spk_buffer output;
    spk_set_flags(context, 0);
    spk_validate(context, &input, &output);
    spk_buffer_free(context, &output);
    spk_reflect(context, &input, &output);
    spk_buffer_free(context, &output);

    /* Validation only refuses, so without it the passes see these inputs and more. */
    spk_set_flags(context, SPK_SKIP_VALIDATION);
    if (optimize(context, &input, "-O") == SPK_INVALID_INPUT)
        return;
    optimize(context, &input, NULL);
    cut_and_link(context, &input);
    optimize_pipeline(context, &input);
}
