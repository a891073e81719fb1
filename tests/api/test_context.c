/* What a context promises beyond one job, and what came after the first release. */
#include "harness/unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "client.h"

enum {
    OP_EXT_INST = 12,
    OP_STORE = 62,
    HEADER_WORDS = 5
};

typedef struct Fixture {
    spk_context *context;
    size_t bytes; /* that it holds */
    spk_buffer binary;
    unsigned errors;
    uint32_t word_offset; /* of the first error */
    jmp_buf landing;
    bool jumps;
} Fixture;

static void *allocate(void *user, size_t size)
{
    ((Fixture *)user)->bytes += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    ((Fixture *)user)->bytes -= size;
    free(memory);
}

static void hear(void *user, const spk_diagnostic *diagnostic)
{
    Fixture *f = user;
    if (!f->errors++)
        f->word_offset = diagnostic->word_offset;
    if (f->jumps)
        longjmp(f->landing, 1);
}

static int set_up(void **state)
{
    Fixture *f = *state = calloc(1, sizeof *f);
    f->context = spk_context_create(&(spk_allocator){f, allocate, release});
    spk_set_diagnostic_callback(f->context, hear, f);
    spk_input text = client_shader();
    return (int)spk_assemble(f->context, &text, 0, &f->binary);
}

static int tear_down(void **state)
{
    Fixture *f = *state;
    spk_buffer_free(f->context, &f->binary);
    spk_context_destroy(f->context);
    bool leaks = f->bytes != 0;
    free(f);
    return leaks;
}

static spk_input binary_of(const Fixture *f)
{
    return (spk_input){f->binary.data, f->binary.size, NULL};
}

static spk_status validate(Fixture *f, spk_input input)
{
    f->errors = 0;
    return spk_validate(f->context, &input, NULL);
}

static uint32_t find(const uint32_t *words, uint32_t op)
{
    uint32_t at = HEADER_WORDS;
    while ((words[at] & 0xFFFF) != op)
        at += words[at] >> 16;
    return at;
}

static void diagnostics_about_binaries_have_word_offsets(void **state)
{
    Fixture *f = *state;
    assert_int_equal(spk_diagnostic_size(), sizeof(spk_diagnostic));
    assert_int_equal(spk_dxil_binding_size(), sizeof(spk_dxil_binding));
    uint32_t *words = f->binary.data;
    uint32_t store = find(words, OP_STORE), power = find(words, OP_EXT_INST);

    words[store + 2] = words[store + 1]; /* for the validator: a pointer is stored in itself */
    assert_int_equal(validate(f, binary_of(f)), SPK_INVALID_INPUT);
    assert_int_equal(f->word_offset, store);

    spk_input input = binary_of(f);
    spk_buffer text;
    assert_int_equal(spk_disassemble(f->context, &input, 0, &text), SPK_OK);
    assert_int_equal(validate(f, (spk_input){text.data, text.size, NULL}), SPK_INVALID_INPUT);
    assert_int_equal(f->word_offset, 0);
    spk_buffer_free(f->context, &text);

    input.size = (power + 2) * sizeof *words; /* for the reader and the disassembler */
    assert_int_equal(validate(f, input), SPK_INVALID_INPUT);
    assert_int_equal(f->word_offset, power);
    f->errors = f->word_offset = 0;
    assert_int_equal(spk_disassemble(f->context, &input, 0, &text), SPK_INVALID_INPUT);
    assert_int_equal(f->word_offset, power);
}

static void binary_input_can_be_demanded(void **state)
{
    Fixture *f = *state;
    spk_input text = client_shader();
    spk_buffer output;
    spk_set_flags(f->context, SPK_BINARY_INPUT);
    assert_int_equal(validate(f, binary_of(f)), SPK_OK);
    assert_int_equal(spk_assemble(f->context, &text, 0, &output), SPK_OK);
    spk_buffer_free(f->context, &output);
    assert_int_equal(validate(f, text), SPK_INVALID_INPUT);
    assert_int_equal(f->errors, 1);
    assert_int_equal(spk_disassemble(f->context, &text, 0, &output), SPK_INVALID_INPUT);
    assert_int_equal(spk_link(f->context, &text, 1, NULL, &output), SPK_INVALID_INPUT);
}

static void each_unknown_flag_is_refused(void **state)
{
    Fixture *f = *state;
    spk_input input = binary_of(f);
    spk_buffer output;
    for (uint32_t flag = SPK_ALLOW_VULKAN_32_BIT_BITWISE << 1; flag; flag <<= 1) {
        spk_set_flags(f->context, flag);
        assert_int_equal(validate(f, input), SPK_INVALID_ARGUMENT);
        assert_int_equal(f->errors, 1);
        spk_set_flags(f->context, 0);
        assert_int_equal(spk_assemble(f->context, &input, flag, &output), SPK_INVALID_ARGUMENT);
        assert_int_equal(spk_draw_cfg(f->context, &input, NULL, flag, &output),
                         SPK_INVALID_ARGUMENT);
    }
    assert_int_equal(validate(f, input), SPK_OK);
}

static void a_pipeline_flag_must_apply_only_if_it_is_required(void **state)
{
    static const char text[] = "OpCapability Shader\n"
                               "OpMemoryModel Logical GLSL450\n"
                               "OpEntryPoint Vertex %main \"main\"\n"
                               "%void = OpTypeVoid\n"
                               "%function = OpTypeFunction %void\n"
                               "%main = OpFunction %void None %function\n"
                               "%entry = OpLabel\n"
                               "OpReturn\n"
                               "OpFunctionEnd\n";
    const Fixture *f = *state;
    const spk_input input = {text, sizeof text - 1, NULL};
    spk_pipeline_options options = {.size = sizeof options, .flags = SPK_PIPELINE_EXACT};
    assert_int_equal(spk_pipeline_check(f->context, &input, 1, &options), SPK_OK);
    options.required_flags = options.flags;
    assert_int_equal(spk_pipeline_check(f->context, &input, 1, &options), SPK_INVALID_ARGUMENT);
}

static void trimming_gives_memory_back_and_keeps_settings(void **state)
{
    Fixture *f = *state;
    spk_set_flags(f->context, SPK_BINARY_INPUT);
#ifndef ARENA_CHECKED /* such arenas keep nothing */
    assert_true(f->bytes > 16 << 10);
#endif
    spk_context_trim(f->context);
    assert_true(f->bytes < f->binary.size + 1024);
    assert_int_equal(validate(f, client_shader()), SPK_INVALID_INPUT);
    assert_int_equal(f->errors, 1);
    spk_context_trim(NULL);
}

/* Linking sets Vulkan's rules aside, and is left before it can put them back. */
static void jump_out_of_a_link(Fixture *f)
{
    static spk_buffer output;
    f->jumps = true;
    if (!setjmp(f->landing)) {
        spk_link(f->context, &(spk_input){"bad", 3, NULL}, 1, NULL, &output);
        fail_msg("the job reported nothing");
    }
    f->jumps = false;
    assert_int_equal(validate(f, binary_of(f)), SPK_INVALID_ARGUMENT);
    spk_context_trim(f->context);
}

static void a_callback_may_jump_out_of_a_job(void **state)
{
    Fixture *f = *state;
    assert_int_equal(spk_set_target_env(f->context, "vulkan1.0"), SPK_OK);
    jump_out_of_a_link(f);
    assert_int_equal(validate(f, binary_of(f)), SPK_INVALID_INPUT); /* it is SPIR-V 1.6 */
    assert_int_equal(spk_set_target_env(f->context, NULL), SPK_OK);

    assert_int_equal(validate(f, binary_of(f)), SPK_OK);
}

static void a_jump_leaves_a_recipe_as_it_was(void **state)
{
    static const char flags[] = "--strip-debug --no-such-pass";
    Fixture *f = *state;
    spk_recipe *recipe;
    assert_int_equal(spk_recipe_create(f->context, &recipe), SPK_OK);
    f->jumps = true;
    if (!setjmp(f->landing))
        spk_recipe_read(f->context, recipe, &(spk_input){flags, sizeof flags - 1, NULL});
    assert_int_equal(f->errors, 1);
    spk_context_trim(f->context);
    spk_buffer text;
    assert_int_equal(spk_recipe_describe(f->context, recipe, &text), SPK_OK);
    assert_null(strstr(text.data, "strip-debug"));
    spk_buffer_free(f->context, &text);
    spk_recipe_destroy(recipe);
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(diagnostics_about_binaries_have_word_offsets),
        WITH_FIXTURE(binary_input_can_be_demanded),
        WITH_FIXTURE(each_unknown_flag_is_refused),
        WITH_FIXTURE(a_pipeline_flag_must_apply_only_if_it_is_required),
        WITH_FIXTURE(trimming_gives_memory_back_and_keeps_settings),
        WITH_FIXTURE(a_callback_may_jump_out_of_a_job),
        WITH_FIXTURE(a_jump_leaves_a_recipe_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
