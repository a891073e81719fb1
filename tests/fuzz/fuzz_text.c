/* The assembler, then the validator and the passes. What assembles must also print and draw. */
#include "fuzz.h"
#include "spirv/grammar.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    spk_context *context = fuzz_context();
    spk_buffer module, text;
    uint32_t flags = size % 2 ? SPK_ASSEMBLE_PRESERVE_NUMERIC_IDS : 0;
    if (spk_assemble(context, &(spk_input){data, size, NULL}, flags, &module) == SPK_OK) {
        const spk_input input = {module.data, module.size, NULL};
        spk_disassemble(context, &input, SPK_TEXT_COMMENTS, &text);
        spk_buffer_free(context, &text);
        spk_draw_cfg(context, &input, NULL, SPK_CFG_INSTRUCTIONS, &text);
        spk_buffer_free(context, &text);
        fuzz_module(context, module.data, module.size);
    }
    spk_buffer_free(context, &module);
    spk_context_destroy(context);
    return 0;
}

typedef struct Token {
    size_t start, length;
} Token;

static Token token_around(const uint8_t *data, size_t size, size_t at)
{
    size_t start = at, end = at;
    while (start > 0 && data[start - 1] > ' ')
        start--;
    while (end < size && data[end] > ' ')
        end++;
    return (Token){start, end - start};
}

/* Replaces a token with another of the text, an opcode or an awkward literal. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static const char *const literals[] = {
        "-0",    "4294967296", "-9223372036854775808", "0x1p-1074", "0x1.8p+128",
        "1e999", "65520.0",    "!0x00020011",          "\"\\\"\"",  "%4194304",
    };
    uint64_t state = seed;
    if (!size || fuzz_random(&state, 3) == 0)
        return LLVMFuzzerMutate(data, size, max_size);

    Token old = token_around(data, size, fuzz_random(&state, size));
    Token other = token_around(data, size, fuzz_random(&state, size));
    for (int tries = 0; tries < 8 && other.length && old.length; tries++) {
        if (data[other.start] == data[old.start])
            break;
        other = token_around(data, size, fuzz_random(&state, size));
    }
    const char *word = (const char *)data + other.start;
    size_t length = other.length;
    if (fuzz_random(&state, 3) == 0) {
        uint32_t instruction = grammar_core.first + fuzz_random(&state, grammar_core.count);
        word = old.length && data[old.start] == 'O'
                   ? grammar_name(grammar_instructions[instruction].name)
                   : literals[fuzz_random(&state, COUNT_OF(literals))];
        length = strlen(word);
    }
    char copy[128];
    if (length > sizeof copy || size - old.length + length > max_size)
        return size;
    memcpy(copy, word, length);
    size_t rest = old.start + old.length;
    memmove(data + old.start + length, data + rest, size - rest);
    memcpy(data + old.start, copy, length);
    return size - old.length + length;
}
