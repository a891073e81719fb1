#include "harness/unit.h"

#include <string.h>

#include "spvkit/spvkit.h"

/* out = on ? scale * 2.0 : float(count - 1), with an array of `count` on the side */
static const char SHADER[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %out %list\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "OpDecorate %out Location 0\n"
                             "OpDecorate %list Location 1\n"
                             "OpDecorate %on SpecId 1\n"
                             "OpDecorate %scale SpecId 2\n"
                             "OpDecorate %count SpecId 3\n"
                             "%void = OpTypeVoid\n"
                             "%bool = OpTypeBool\n"
                             "%int = OpTypeInt 32 1\n"
                             "%float = OpTypeFloat 32\n"
                             "%on = OpSpecConstantTrue %bool\n"
                             "%scale = OpSpecConstant %float 1\n"
                             "%count = OpSpecConstant %int 1\n"
                             "%one = OpConstant %int 1\n"
                             "%two = OpConstant %float 2\n"
                             "%last = OpSpecConstantOp %int ISub %count %one\n"
                             "%array = OpTypeArray %float %count\n"
                             "%pointer = OpTypePointer Output %float\n"
                             "%array_pointer = OpTypePointer Output %array\n"
                             "%out = OpVariable %pointer Output\n"
                             "%list = OpVariable %array_pointer Output\n"
                             "%type = OpTypeFunction %void\n"
                             "%main = OpFunction %void None %type\n"
                             "%entry = OpLabel\n"
                             "%doubled = OpFMul %float %scale %two\n"
                             "%counted = OpConvertSToF %float %last\n"
                             "%value = OpSelect %float %on %doubled %counted\n"
                             "OpStore %out %value\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

static spk_variants *prepare(void)
{
    spk_context *context = spk_context_create(NULL);
    spk_variants *variants;
    const spk_input input = {SHADER, sizeof SHADER - 1, "shader"};
    assert_int_equal(spk_variants_create(context, NULL, &input, &variants), SPK_OK);
    spk_context_destroy(context);
    return variants;
}

static void expect_variant(const spk_spec_value *values, size_t count, const char *present,
                           const char *absent)
{
    spk_variants *variants = prepare();
    spk_context *context = spk_context_create(NULL);
    spk_buffer binary, text;
    assert_int_equal(spk_variants_make(context, variants, values, count, &binary), SPK_OK);
    assert_int_equal(
        spk_disassemble(context, &(spk_input){binary.data, binary.size, NULL}, 0, &text), SPK_OK);
    assert_non_null(strstr(text.data, present));
    assert_null(strstr(text.data, absent));
    spk_buffer_free(context, &binary);
    spk_buffer_free(context, &text);
    spk_context_destroy(context);
    spk_variants_destroy(variants);
}

TEST(each_kind_of_value_is_folded)
{
    expect_variant((spk_spec_value[]){{1, 1}, {2, 0x40600000}, {3, 2}}, 3, "OpConstant %float 7",
                   "Spec");
    expect_variant((spk_spec_value[]){{1, 0}, {3, 6}, {99, 1}}, 3, "OpConstant %float 5", "Spec");
}

TEST(constants_without_a_value_stay)
{
    expect_variant((spk_spec_value[]){{1, 1}}, 1, "SpecId 2", "OpSelect");
    expect_variant(NULL, 0, "SpecId 1", "OpConstantTrue");
}

TEST(an_empty_array_is_refused_without_validation_too)
{
    spk_variants *variants = prepare();
    spk_context *context = spk_context_create(NULL);
    spk_buffer binary;
    spk_set_flags(context, SPK_SKIP_VALIDATION);
    assert_int_equal(spk_variants_make(context, variants, &(spk_spec_value){3, 0}, 1, &binary),
                     SPK_INVALID_INPUT);
    assert_null(binary.data);
    spk_context_destroy(context);
    spk_variants_destroy(variants);
}

static void constants_are_found_by_their_keys(void **state)
{
    (void)state;
    spk_context *context = spk_context_create(NULL);
    const spk_input input = {SHADER, sizeof SHADER - 1, NULL};
    const char *const keys[] = {"2", "4", "scale", "2x"};
    int found[] = {0, 1, 1, 1};
    assert_int_equal(spk_find_spec_constants(context, &input, keys, 3, found), SPK_OK);
    assert_true(found[0]);
    assert_false(found[1]);
    assert_false(found[2]); /* the text's %scale is no OpName */
    assert_int_equal(spk_find_spec_constants(context, &input, keys, 4, found),
                     SPK_INVALID_ARGUMENT);
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_value_is_folded),
        cmocka_unit_test(constants_without_a_value_stay),
        cmocka_unit_test(constants_are_found_by_their_keys),
        cmocka_unit_test(an_empty_array_is_refused_without_validation_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
