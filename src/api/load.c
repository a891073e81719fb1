#include "api/load.h"

#include "api/job.h"
#include "edit/debug_info.h"
#include "edit/repair.h"
#include "edit/repair_hlsl.h"
#include "edit/repair_linkage.h"
#include "validate/khronos.h"

Module *load_module_at(Context *context, const spk_input *input, ValidationLevel level)
{
    Words words = load_words(context, input);
    /* Reading changes the words. */
    const uint32_t *original =
        context->flags & SPK_KHRONOS_VALIDATOR && level != VALIDATE_ESSENTIALS
            ? arena_copy(&context->arena, words.data, words.count * sizeof *words.data)
            : NULL;
    Module *m = binary_read(context, words);
    /* Strict validation mends only what spirv-val lets through. */
    if (level != VALIDATE_STRICTLY)
        repair_linkage(m);
    repair_module(m);
    /* DXC leaves this to a pass that it runs after all others. */
    if (level != VALIDATE_STRICTLY &&
        context->flags & (SPK_SKIP_VALIDATION | SPK_BEFORE_HLSL_LEGALIZATION))
        debug_mark_forward_references(m);
    if (level != VALIDATE_STRICTLY && context->flags & SPK_BEFORE_HLSL_LEGALIZATION)
        repair_hlsl(m);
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

void output_module(const Module *m, spk_buffer *output)
{
    Words words = binary_write(m);
    binary_restore_byte_order(words);
    job_output(m->context, output, words.data, words.count * sizeof *words.data);
}
