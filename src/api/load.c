#include "api/load.h"

#include "api/job.h"
#include "base/bounds.h"
#include "base/encoding.h"
#include "driver/recipe.h"
#include "edit/repair.h"
#include "edit/repair_linkage.h"
#include "jobs/dxil/dxil.h"
#include "validate/khronos.h"

void load_begin(Context *context, const spk_input *input)
{
    job_require(context, input, "input");
    context->input_name = input->name;
    if (input->size)
        job_require(context, input->data, "input->data");
}

Words load_words_with(Context *context, const spk_input *input, const AssembleOptions *options)
{
    load_begin(context, input);
    if (dxil_has_magic(input->data, input->size))
        return binary_write(
            dxil_translate(context, &(spk_dxil_options){0}, input->data, input->size));
    if (!binary_has_magic(input->data, input->size) && input->size <= LIMIT_INPUT_BYTES) {
        Text text = encoding_to_utf8(&context->arena, input->data, input->size);
        if (assemble_recognizes(&text)) {
            TextOrigin origin;
            WordVec words = assemble(context, &text, options, &origin);
            return (Words){.data = words.data, .count = words.count, .origin = origin};
        }
    }
    return binary_load(context, input->data, input->size);
}

Words load_words(Context *context, const spk_input *input)
{
    /* Diagnostics about %12 should mean the text's %12. */
    return load_words_with(context, input, &(AssembleOptions){IDS_PRESERVED_IF_VALID, false});
}

Module *load_module_at(Context *context, const spk_input *input, ValidationLevel level)
{
    Words words = load_words(context, input);
    /* Reading changes the words. */
    const uint32_t *original =
        context->flags & SPK_KHRONOS_VALIDATOR && level != VALIDATE_ESSENTIALS
            ? arena_copy(&context->arena, words.data, words.count * sizeof *words.data)
            : NULL;
    Module *m = binary_read(context, words);
    /* Strict validation judges the input as it is. */
    if (level != VALIDATE_STRICTLY) {
        repair_linkage(m);
        repair_module(m);
    }
    if (original && !m->pristine) {
        words = binary_write(m);
        original = words.data;
    }
    if (!validate_module(m, level) ||
        (original && !khronos_validate(context, original, words.count)))
        fail_reported(context, SPK_INVALID_INPUT);
    return m;
}

Module *load_module(Context *context, const spk_input *input)
{
    bool skip = context->flags & SPK_SKIP_VALIDATION;
    return load_module_at(context, input, skip ? VALIDATE_ESSENTIALS : VALIDATE_RULES);
}

/* What is checked here is what the user gets, so that a fault of the writer cannot hide. */
static bool bytes_are_valid(const Module *m)
{
    Context *context = m->context;
    Words words = binary_write(m);
    if (context->flags & SPK_KHRONOS_VALIDATOR &&
        !khronos_validate(context, words.data, words.count))
        return false;
    return !context_checks_each_step(context) ||
           validate_module(binary_read(context, words), VALIDATE_RULES);
}

void check_output(const Module *m)
{
    bool reads_back =
        context_checks_each_step(m->context) || m->context->flags & SPK_KHRONOS_VALIDATOR;
    if (!validate_module(m, VALIDATE_RULES) || (reads_back && !bytes_are_valid(m)))
        fail(m->context, SPK_INVALID_OUTPUT, "the result is not valid, so it was not written");
}

uint32_t load_relax_for(Context *context, const spk_recipe *recipe)
{
    uint32_t flags = context->flags;
    if (recipe && recipe->takes_raw_hlsl)
        context->flags |= SPK_BEFORE_HLSL_LEGALIZATION;
    return flags;
}

void optimize_loaded(Module *m, const spk_recipe *recipe, uint32_t flags)
{
    bool changed = recipe && recipe_run(recipe, m);
    bool was_relaxed = m->context->flags != flags;
    m->context->flags = flags;
    if ((changed || was_relaxed || context_checks_each_step(m->context)) &&
        !(flags & SPK_SKIP_VALIDATION))
        check_output(m);
}

Module *load_and_optimize(Context *context, const spk_recipe *recipe, const spk_input *input)
{
    uint32_t flags = load_relax_for(context, recipe);
    Module *m = load_module(context, input);
    optimize_loaded(m, recipe, flags);
    return m;
}

void output_module(const Module *m, spk_buffer *output)
{
    Words words = binary_write(m);
    binary_restore_byte_order(words);
    job_output(m->context, output, words.data, words.count * sizeof *words.data);
}
