#include "api/job.h"
#include "api/load.h"
#include "format/text/disassemble.h"

typedef struct TextCall {
    const spk_input *input;
    uint32_t flags;
    spk_buffer *output;
} TextCall;

static void check_call(Context *context, const TextCall *call, uint32_t highest_flag)
{
    job_require(context, call->output, "output");
    job_check_flags(context, call->flags, highest_flag);
}

static void run_assembler(Context *context, void *argument)
{
    const TextCall *call = argument;
    check_call(context, call, SPK_ASSEMBLE_STRICT);
    context->flags &= ~(uint32_t)SPK_BINARY_INPUT;
    AssembleOptions options = {
        call->flags & SPK_ASSEMBLE_PRESERVE_NUMERIC_IDS ? IDS_PRESERVED : IDS_RENUMBERED,
        (call->flags & SPK_ASSEMBLE_TARGET_VERSION) != 0, (call->flags & SPK_ASSEMBLE_STRICT) != 0};
    Words words = load_words_with(context, call->input, &options);
    binary_restore_byte_order(words);
    job_output(context, call->output, words.data, words.count * sizeof *words.data);
}

spk_status spk_assemble(spk_context *context, const spk_input *input, uint32_t flags,
                        spk_buffer *output)
{
    return job_run(context, run_assembler, &(TextCall){input, flags, output}, output);
}

static void run_disassembler(Context *context, void *argument)
{
    const TextCall *call = argument;
    check_call(context, call, SPK_TEXT_REORDER_BLOCKS);
    Words words = load_words(context, call->input);
    Text text = {.arena = &context->arena};
    disassemble(context, &text, words.data, words.count, call->flags);
    job_output(context, call->output, text.data, text.size);
}

spk_status spk_disassemble(spk_context *context, const spk_input *input, uint32_t flags,
                           spk_buffer *text)
{
    return job_run(context, run_disassembler, &(TextCall){input, flags, text}, text);
}
