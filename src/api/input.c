/* From an input in any form to words. */
#include "api/job.h"
#include "api/load.h"
#include "base/bounds.h"
#include "base/encoding.h"
#include "format/text/hex.h"
#include "jobs/dxil/dxil.h"

void load_begin(Context *context, const spk_input *input)
{
    job_require(context, input, "input");
    context->input_name = input->name;
    if (input->size)
        job_require(context, input->data, "input->data");
}

static Words load_binary(Context *context, const void *data, size_t size)
{
    Words words = binary_load(context, data, size);
    words.origin = origin_of_binary(&context->arena, words.data, words.count);
    return words;
}

Words load_words_with(Context *context, const spk_input *input, const AssembleOptions *options)
{
    load_begin(context, input);
    if (!binary_has_magic(input->data, input->size)) {
        if (context->flags & SPK_BINARY_INPUT)
            fail(context, SPK_INVALID_INPUT, "not binary SPIR-V, which SPK_BINARY_INPUT demands");
        if (dxil_has_magic(input->data, input->size))
            return binary_write(
                dxil_translate(context, &(spk_dxil_options){0}, input->data, input->size));
        if (input->size <= LIMIT_INPUT_BYTES) {
            Text text = encoding_to_utf8(&context->arena, input->data, input->size);
            Text bytes = {.arena = &context->arena};
            if (hex_decode(context, &text, &bytes))
                return load_binary(context, bytes.data, bytes.size);
            if (assemble_recognizes(&text)) {
                InputOrigin origin;
                WordVec words = assemble(context, &text, options, &origin);
                return (Words){.data = words.data, .count = words.count, .origin = origin};
            }
        }
    }
    return load_binary(context, input->data, input->size);
}

Words load_words(Context *context, const spk_input *input)
{
    /* Diagnostics about %12 should mean the text's %12. */
    return load_words_with(context, input, &(AssembleOptions){.numbering = IDS_PRESERVED_IF_VALID});
}
