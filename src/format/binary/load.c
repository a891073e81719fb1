/* From a file's bytes to checked header and host-order words. */
#include "format/binary/binary.h"

#include "base/bounds.h"

static uint32_t first_word(const void *data)
{
    uint32_t word;
    memcpy(&word, data, sizeof word);
    return word;
}

bool binary_has_magic(const void *data, size_t size)
{
    return size >= 4 &&
           (first_word(data) == SPIRV_MAGIC || first_word(data) == swap_bytes(SPIRV_MAGIC));
}

static bool contains_any(const char *text, size_t size, const char *const *words)
{
    for (; *words; words++)
        for (size_t i = 0, length = strlen(*words); i + length <= size; i++)
            if (memcmp(text + i, *words, length) == 0)
                return true;
    return false;
}

static const char *guess_contents(const char *text, size_t size)
{
    static const char *const glsl[] = {"#version", "gl_", "layout(", "layout (", NULL};
    static const char *const hlsl[] = {"SV_", "float4", "numthreads", "cbuffer", "register(", NULL};
    size = MIN(size, (size_t)1 << 16);
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] < '\t')
            return NULL;
    if (contains_any(text, size, glsl))
        return "GLSL source; compile it first, for example with 'glslang -V'";
    if (contains_any(text, size, hlsl))
        return "HLSL source; compile it first, for example with 'dxc -spirv'";
    return "text, such as shader source that has to be compiled first";
}

NORETURN static void refuse_other_format(Context *context, const void *data, size_t size)
{
    if (!size)
        fail(context, SPK_INVALID_INPUT, "the input is empty");
    const char *guess = guess_contents(data, size);
    if (guess)
        fail(context, SPK_INVALID_INPUT, "not SPIR-V: this looks like %s", guess);
    if (size < 4)
        fail(context, SPK_INVALID_INPUT, "not SPIR-V, or truncated: it has only %zu bytes", size);
    fail(context, SPK_INVALID_INPUT,
         "not SPIR-V: it starts with 0x%08x, not the magic number 0x%08x", first_word(data),
         SPIRV_MAGIC);
}

static void swap_words(Words words)
{
    for (uint32_t i = 0; i < words.count; i++)
        words.data[i] = swap_bytes(words.data[i]);
}

Words binary_load(Context *context, const void *data, size_t size)
{
    if (size > LIMIT_INPUT_BYTES)
        fail(context, SPK_LIMIT_EXCEEDED, "the input is larger than the limit of %d bytes",
             LIMIT_INPUT_BYTES);
    if (!binary_has_magic(data, size))
        refuse_other_format(context, data, size);
    if (size < SPIRV_HEADER_WORDS * sizeof(uint32_t))
        fail(context, SPK_INVALID_INPUT, "truncated: %zu bytes do not hold a SPIR-V header", size);
    if (size % 4)
        fail(context, SPK_INVALID_INPUT,
             "truncated or damaged: %zu bytes are not a whole number of words", size);

    Words words = {.data = arena_copy(&context->arena, data, size),
                   .count = (uint32_t)(size / 4),
                   .byte_swapped = first_word(data) != SPIRV_MAGIC};
    if (words.byte_swapped)
        swap_words(words);
    uint32_t version = words.data[1], bound = words.data[3];
    if (version < VERSION(1, 0) || version > VERSION(1, 6) || version & 0xFF)
        fail(context, SPK_INVALID_INPUT,
             "the header's version word 0x%08x is none of SPIR-V 1.0 to 1.6", version);
    if (bound > LIMIT_ID_BOUND)
        fail(context, SPK_LIMIT_EXCEEDED, "the id bound %u is above the limit of %d", bound,
             LIMIT_ID_BOUND);
    return words;
}

void binary_restore_byte_order(Words words)
{
    if (words.byte_swapped)
        swap_words(words);
}
