/* The DXIL readers and the translator, then the other jobs on what they make. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    spk_context *context = fuzz_context();
    const uint32_t every_flag = 2 * SPK_DXIL_MAXIMAL_RECONVERGENCE - 1;
    spk_dxil_options options = {.size = sizeof options,
                                .flags = size && data[size - 1] & 1 ? every_flag : 0};
    spk_buffer module;
    if (spk_translate_dxil(context, &options, &(spk_input){data, size, NULL}, &module) == SPK_OK)
        fuzz_module(context, module.data, module.size);
    spk_buffer_free(context, &module);
    spk_context_destroy(context);
    return 0;
}

/* Bitcode has no alignment, so whatever moves bits garbles all that follows. Changing a few bits in
 * place mostly changes one operand. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint64_t state = seed;
    if (!size || fuzz_random(&state, 8) == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    size_t start = fuzz_random(&state, size * 8),
           end = MIN(start + 1 + fuzz_random(&state, 4), size * 8);
    for (size_t at = start; at < end; at++)
        if (at == start || fuzz_random(&state, 2))
            data[at / 8] ^= (uint8_t)(1 << at % 8);
    return size;
}
