#include "harness/unit.h"

#include "spvkit/spvkit.h"

#define TYPES "%void = OpTypeVoid\n%action = OpTypeFunction %void\n"
#define WORK "%work = OpFunction %void None %action\n%1 = OpLabel\nOpReturn\nOpFunctionEnd\n"

static const char program_text[] =
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\"\n"
    "OpName %work \"work\"\n" TYPES WORK "%main = OpFunction %void None %action\n%2 = OpLabel\n"
    "%3 = OpFunctionCall %void %work\nOpReturn\nOpFunctionEnd\n";
static const char library_text[] =
    "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
    "OpDecorate %work LinkageAttributes \"work\" Export\n" TYPES WORK;

static const spk_input inputs[] = {{program_text, sizeof program_text - 1, NULL},
                                   {library_text, sizeof library_text - 1, NULL}};
static const char *const work[] = {"work"};

TEST(a_stub_becomes_an_import_and_links)
{
    spk_context *context = spk_context_create(NULL);
    spk_buffer program, text, linked;
    spk_library_options options = {.size = sizeof options, .imports = {work, 1}};
    assert_int_equal(spk_make_library(context, &inputs[0], &options, &program), SPK_OK);
    spk_input parts[] = {{program.data, program.size, "program"}, inputs[1]};
    assert_int_equal(spk_list_symbols(context, &parts[0], &text), SPK_OK);
    assert_string_equal(text.data, "import   void work()\n");

    assert_int_equal(spk_link(context, parts, 1, NULL, &linked), SPK_INVALID_INPUT);
    assert_null(linked.data);
    assert_int_equal(spk_link(context, parts, 2, NULL, &linked), SPK_OK);
    spk_buffer_free(context, &program);
    spk_buffer_free(context, &text);
    spk_buffer_free(context, &linked);
    spk_context_destroy(context);
}

TEST(wrong_calls_are_refused)
{
    spk_context *context = spk_context_create(NULL);
    spk_buffer linked;
    spk_link_options unsized = {0}, nameless = {.size = sizeof nameless, .overrides = {NULL, 1}};
    assert_int_equal(spk_link(context, inputs, 0, NULL, &linked), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_link(context, NULL, 2, NULL, &linked), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_link(context, inputs, 2, NULL, NULL), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_link(context, inputs, 2, &unsized, &linked), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_link(context, inputs, 2, &nameless, &linked), SPK_INVALID_ARGUMENT);
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stub_becomes_an_import_and_links),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
