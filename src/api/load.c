#include "api/load.h"

#include "api/job.h"
#include "dxil/dxil.h"
#include "support/bounds.h"
#include "support/encoding.h"
#include "validate/validate.h"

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

Module *load_module(Context *context, const spk_input *input)
{
    Module *m = binary_read(context, load_words(context, input));
    bool skip = context->flags & SPK_SKIP_VALIDATION;
    if (!validate_module(m, skip ? VALIDATE_ESSENTIALS : VALIDATE_RULES))
        fail_reported(context, SPK_INVALID_INPUT);
    return m;
}

void check_output(const Module *m)
{
    if (!validate_module(m, VALIDATE_RULES))
        fail(m->context, SPK_INVALID_OUTPUT, "the result is not valid, so it was not written");
}

void output_module(const Module *m, spk_buffer *output)
{
    Words words = binary_write(m);
    binary_restore_byte_order(words);
    job_output(m->context, output, words.data, words.count * sizeof *words.data);
}
