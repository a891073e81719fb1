/* The binary reader, then the validator, the passes and the disassembler. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    spk_context *context = fuzz_context();
    fuzz_module(context, data, size);
    spk_buffer text;
    spk_disassemble(context, &(spk_input){data, size, NULL}, SPK_TEXT_NESTED_INDENT, &text);
    spk_buffer_free(context, &text);
    spk_context_destroy(context);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return fuzz_mutate_module(data, size, max_size, seed);
}
