/* Whatever the words are, their text gives them back; whatever the text is, nothing crashes. */
#include "harness/unit.h"

#include <stdlib.h>

#include "base/context.h"
#include "harness/random.h"
#include "os/file.h"
#include "spirv/grammar.h"
#include "spirv/target.h"
#include "spvkit/spvkit.h"

typedef struct Fixture {
    spk_context *context;
    spk_context *owner; /* of the text's memory; it runs no job */
    Text text;
    spk_buffer module;
} Fixture;

static int set_up(void **state)
{
    static Fixture f;
    f.context = spk_context_create(NULL);
    f.owner = spk_context_create(NULL);
    f.text = (Text){.arena = &f.owner->arena};
    *state = &f;
    return file_read(TEST_SOURCE_DIR "/forms.spvasm", &f.text) ||
           spk_assemble(f.context, &(spk_input){f.text.data, f.text.size, NULL}, 0, &f.module);
}

static int tear_down(void **state)
{
    Fixture *f = *state;
    spk_buffer_free(f->context, &f->module);
    spk_context_destroy(f->context);
    spk_context_destroy(f->owner);
    return 0;
}

static spk_input input_of(spk_buffer buffer)
{
    return (spk_input){buffer.data, buffer.size, NULL};
}

/* The header's bound may grow, to cover ids that were beyond it. */
static bool same_instructions(const uint32_t *a, const uint32_t *b, size_t size)
{
    return memcmp(a + SPIRV_HEADER_WORDS, b + SPIRV_HEADER_WORDS,
                  size - SPIRV_HEADER_WORDS * sizeof *a) == 0;
}

static void assert_round_trip(spk_context *context, void *words, size_t size, uint32_t flags)
{
    spk_buffer text, back;
    assert_int_equal(spk_disassemble(context, &(spk_input){words, size, NULL}, flags, &text),
                     SPK_OK);
    spk_input input = input_of(text);
    if (spk_assemble(context, &input, SPK_ASSEMBLE_PRESERVE_NUMERIC_IDS, &back) != SPK_OK ||
        back.size != size ||
        (flags & SPK_TEXT_RAW_IDS && !same_instructions(back.data, words, size)))
        fail_msg("this does not give its words back:\n%.30000s", (const char *)text.data);
    spk_buffer_free(context, &text);
    spk_buffer_free(context, &back);
}

enum {
    ID_BOUND = 1 << 16
};

/* A small number or one bit; either may be an id, an enumerant or a mask. */
static uint32_t random_operand(uint64_t *seed)
{
    uint64_t bits = random_bits(seed);
    return bits & 3 ? (uint32_t)(bits >> 8) % 90 : 1u << (bits >> 8) % 16;
}

static uint32_t random_layout(uint64_t *seed)
{
    return (uint32_t)random_bits(seed) &
           (SPK_TEXT_COMMENTS | SPK_TEXT_NESTED_INDENT | SPK_TEXT_OFFSETS | SPK_TEXT_NO_INDENT);
}

TEST(damaged_modules_round_trip)
{
    const Fixture *f = *state;
    size_t count = f->module.size / 4;
    uint32_t *words = malloc(f->module.size);
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 1500; round++) {
        memcpy(words, f->module.data, f->module.size);
        words[3] = ID_BOUND;
        for (size_t at = SPIRV_HEADER_WORDS; at < count; at += words[at] >> 16) {
            if (random_bits(&seed) % 30)
                continue;
            uint32_t index = (uint32_t)(random_bits(&seed) % (words[at] >> 16));
            words[at + index] =
                index ? random_operand(&seed) : (words[at] & 0xFFFF0000) | random_bits(&seed) % 300;
        }
        assert_round_trip(f->context, words, f->module.size, random_layout(&seed) | (round & 1));
    }
    free(words);
}

TEST(every_opcode_round_trips_with_any_operands)
{
    const Fixture *f = *state;
    uint32_t *words = malloc(f->module.size + sizeof *words * 16 * 17);
    memcpy(words, f->module.data, f->module.size);
    words[3] = ID_BOUND;
    uint64_t seed = 2;
    for (uint32_t opcode = 0; opcode < OPCODE_LIMIT; opcode++) {
        if (!op_is_known(opcode) && opcode % 256)
            continue;
        size_t count = f->module.size / 4;
        for (uint32_t length = 1; length <= 16; length++) {
            words[count++] = length << 16 | opcode;
            for (uint32_t i = 1; i < length; i++)
                words[count++] = random_operand(&seed);
        }
        assert_round_trip(f->context, words, count * 4, random_layout(&seed) | SPK_TEXT_RAW_IDS);
    }
    free(words);
}

TEST(every_narrow_float_and_special_value_round_trips)
{
    const Fixture *f = *state;
    static const uint32_t types[][2] = {{4, FPEncodingFloat4E2M1EXT},
                                        {6, FPEncodingFloat6E2M3EXT},
                                        {6, FPEncodingFloat6E3M2EXT},
                                        {8, FPEncodingFloat8UnsignedE8M0EXT},
                                        {8, FPEncodingMXInt8EXT},
                                        {8, FPEncodingFloat8E4M3EXT},
                                        {8, FPEncodingFloat8E5M2EXT},
                                        {16, FPEncodingBFloat16KHR},
                                        {16, UINT32_MAX},
                                        {32, UINT32_MAX},
                                        {64, UINT32_MAX}};
    uint32_t *words = malloc(sizeof *words * (16 + 5 * 65536));
    uint64_t seed = 3;
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        uint32_t width = types[t][0], length = types[t][1] == UINT32_MAX ? 3 : 4;
        const uint32_t start[] = {
            SPIRV_MAGIC, VERSION(1, 6), 0, 3, 0, length << 16 | OpTypeFloat, 1, width, types[t][1]};
        memcpy(words, start, sizeof start);
        size_t count = SPIRV_HEADER_WORDS + length;
        /* Wider formats get every sign and exponent, with fractions of zero, one and any. */
        uint32_t top = width > 16 ? 12 : width;
        for (uint64_t i = 0; i < (width > 16 ? 3u : 1u) << top; i++) {
            uint64_t fraction = i >> top == 2 ? random_bits(&seed) : i >> top;
            uint64_t bits =
                (i << (width - top) | (fraction & low_bits(width - top))) & low_bits(width);
            const uint32_t constant[] = {(width == 64 ? 5u : 4u) << 16 | OpConstant, 1, 2,
                                         (uint32_t)bits, (uint32_t)(bits >> 32)};
            memcpy(words + count, constant, sizeof constant);
            count += constant[0] >> 16;
        }
        spk_set_flags(f->context, SPK_WARNINGS_AS_ERRORS); /* so that raw words cannot pass */
        spk_buffer text;
        assert_int_equal(spk_disassemble(f->context, &(spk_input){words, count * 4, NULL},
                                         SPK_TEXT_RAW_IDS, &text),
                         SPK_OK);
        spk_buffer_free(f->context, &text);
        spk_set_flags(f->context, 0);
        assert_round_trip(f->context, words, count * 4, SPK_TEXT_RAW_IDS);
    }
    free(words);
}

static void count_located_errors(void *user, const spk_diagnostic *diagnostic)
{
    *(uint32_t *)user += diagnostic->severity == SPK_ERROR && diagnostic->excerpt &&
                         diagnostic->source_column - 1 <= strlen(diagnostic->excerpt);
}

TEST(damaged_text_assembles_or_gets_a_located_error)
{
    const Fixture *f = *state;
    static const char characters[] = "%=\"\\;!|-.0x \n\r\0\xC2\xEFO(";
    char *text = malloc(f->text.size);
    uint64_t seed = 4;
    uint32_t located = 0, failed = 0, first = (uint32_t)(strchr(f->text.data, '%') - f->text.data);
    spk_set_diagnostic_callback(f->context, count_located_errors, &located);
    for (uint32_t round = 0; round < 1500; round++) {
        memcpy(text, f->text.data, f->text.size);
        size_t at = first + random_bits(&seed) % (f->text.size - first);
        text[at] = characters[random_bits(&seed) % sizeof characters];
        spk_buffer output;
        spk_input input = {text, round % 4 ? f->text.size : at + 1, NULL};
        failed += spk_assemble(f->context, &input, round >> 2 & 1, &output) != SPK_OK;
        spk_buffer_free(f->context, &output);
        assert_int_equal(located, failed);
    }
    assert_true(failed > 500);
    spk_set_diagnostic_callback(f->context, NULL, NULL);
    free(text);
}

TEST(wrong_calls_are_refused)
{
    const Fixture *f = *state;
    spk_input input = input_of(f->module);
    spk_buffer output;
    assert_int_equal(spk_disassemble(f->context, &input, 1u << 20, &output), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_assemble(f->context, NULL, 0, &output), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_draw_cfg(f->context, &input, NULL, 0, NULL), SPK_INVALID_ARGUMENT);
    assert_null(output.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_modules_round_trip),
        cmocka_unit_test(every_opcode_round_trips_with_any_operands),
        cmocka_unit_test(every_narrow_float_and_special_value_round_trips),
        cmocka_unit_test(damaged_text_assembles_or_gets_a_located_error),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
