#include "spvkit/variants.h"

#include "analysis/spec_keys.h"
#include "api/job.h"
#include "api/load.h"
#include "driver/recipe.h"
#include "passes/rewrite/specialize.h"

/* Words are the most compact form of the module, and reading them is as fast as copying the IR. */
struct spk_variants {
    spk_allocator allocator;
    PassSettings settings;
    uint32_t count;
    uint32_t words[];
};

typedef struct CreateCall {
    const Recipe *recipe;
    const spk_input *input;
    spk_variants **variants;
} CreateCall;

static size_t size_of(uint32_t word_count)
{
    return sizeof(spk_variants) + word_count * sizeof(uint32_t);
}

static void create(Context *context, void *argument)
{
    const CreateCall *call = argument;
    job_require(context, call->variants, "variants");
    Recipe standard = recipe_of_flag(context, "-O", (PassSettings){0});
    const Recipe *recipe = call->recipe ? call->recipe : &standard;
    Words words = binary_write(load_and_optimize(context, recipe, call->input));
    if (context->error_count)
        return;

    spk_variants *variants = context_allocate(context, size_of(words.count));
    *variants = (spk_variants){context->allocator, recipe->settings, words.count};
    memcpy(variants->words, words.data, words.count * sizeof *words.data);
    *call->variants = variants;
}

spk_status spk_variants_create(spk_context *context, const spk_recipe *recipe,
                               const spk_input *input, spk_variants **variants)
{
    if (variants)
        *variants = NULL;
    return job_run(context, create, &(CreateCall){recipe, input, variants}, NULL);
}

void spk_variants_destroy(spk_variants *variants)
{
    if (variants)
        variants->allocator.release(variants->allocator.user, variants, size_of(variants->count));
}

typedef struct MakeCall {
    const spk_variants *variants;
    const spk_spec_value *values;
    size_t count;
    spk_buffer *output;
} MakeCall;

static void make(Context *context, void *argument)
{
    const MakeCall *call = argument;
    job_require(context, call->variants, "variants");
    job_require(context, call->output, "output");
    if (call->count)
        job_require(context, call->values, "values");

    const spk_variants *base = call->variants;
    Module *m =
        binary_read(context, binary_load(context, base->words, base->count * sizeof(uint32_t)));
    specialize_by_bits(m, call->values, call->count);
    recipe_run_flag(m, "-O", base->settings);
    if (!(context->flags & SPK_SKIP_VALIDATION))
        check_output(m);
    output_module(m, call->output);
}

spk_status spk_variants_make(spk_context *context, const spk_variants *variants,
                             const spk_spec_value *values, size_t count, spk_buffer *output)
{
    return job_run(context, make, &(MakeCall){variants, values, count, output}, output);
}

typedef struct FindCall {
    const spk_input *input;
    const char *const *keys;
    size_t count;
    int *found;
} FindCall;

static void find(Context *context, void *argument)
{
    const FindCall *call = argument;
    if (call->count) {
        job_require(context, call->keys, "keys");
        job_require(context, call->found, "found");
    }
    Module *m = binary_read(context, load_words(context, call->input));
    spec_keys_keep_names(m);
    for (size_t i = 0; i < call->count; i++) {
        SpecKey key;
        job_require(context, call->keys[i], "keys[i]");
        if (!spec_key_parse(call->keys[i], &key))
            fail(context, SPK_INVALID_ARGUMENT, "'%s' is neither an id nor a name", call->keys[i]);
        call->found[i] = 0;
        ir_foreach(m, SECTION_GLOBALS, id)
            call->found[i] |= spec_key_picks(m, key, id);
    }
}

spk_status spk_find_spec_constants(spk_context *context, const spk_input *input,
                                   const char *const *keys, size_t count, int *found)
{
    return job_run(context, find, &(FindCall){input, keys, count, found}, NULL);
}
