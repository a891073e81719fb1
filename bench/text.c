/* spk_disassemble and spk_assemble beside libSPIRV-Tools, with the command lines' defaults. */
#include "bench.h"

typedef spk_status (*Convert)(spk_context *, const spk_input *, uint32_t, spk_buffer *);

static bool run_ours(Bench *bench, const spk_input *input, const void *convert, Sample *sample)
{
    spk_buffer output;
    sample_start(sample);
    spk_status status = (*(const Convert *)convert)(bench->context, input, 0, &output);
    sample_stop(sample);
    sample_output(sample, output.data, output.size);
    spk_buffer_free(bench->context, &output);
    return status == SPK_OK;
}

/* NULL on failure. */
static spv_text peer_listing(const Bench *bench, const spk_input *input)
{
    spv_text text = NULL;
    spvBinaryToText(bench->peer_context, input->data, input->size / 4,
                    SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                    &text, NULL);
    return text;
}

static bool run_peer_dis(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    sample_start(sample);
    spv_text text = peer_listing(bench, input);
    sample_stop(sample);
    if (!text)
        return false;
    sample_output(sample, text->str, text->length);
    spvTextDestroy(text);
    return true;
}

static bool run_peer_as(Bench *bench, const spk_input *input, const void *user, Sample *sample)
{
    (void)user;
    spv_binary binary = NULL;
    sample_start(sample);
    spv_result_t result =
        spvTextToBinary(bench->peer_context, input->data, input->size, &binary, NULL);
    sample_stop(sample);
    if (result == SPV_SUCCESS)
        sample_output(sample, binary->code, binary->wordCount * 4);
    spvBinaryDestroy(binary);
    return result == SPV_SUCCESS;
}

static bool run_dis(Bench *bench)
{
    const Convert convert = spk_disassemble;
    InputVec inputs = corpus_valid_modules(bench);
    return compare(bench, &(Comparison){inputs, run_ours, run_peer_dis, "spirv-dis", &convert});
}

/* Both assemblers read the peer's text. */
static bool run_as(Bench *bench)
{
    const Convert convert = spk_assemble;
    InputVec modules = corpus_valid_modules(bench), inputs = {0};
    vec_foreach(const spk_input, module, &modules) {
        spv_text text = peer_listing(bench, module);
        if (text)
            vec_push(bench->arena, &inputs, (spk_input){text->str, text->length, module->name});
    }
    return compare(bench, &(Comparison){inputs, run_ours, run_peer_as, "spirv-as", &convert});
}

const Job dis_job = {"dis", "disassembling, with friendly names", true, run_dis};
const Job as_job = {"as", "assembling; sizes are those of the text", true, run_as};
