#include "harness/unit.h"

#include <string.h>

#include "spvkit/spvkit.h"

/* Reads one element of an array at location 2, a double vector at 5 and 6, and FragCoord. */
static const char SHADER[] = "OpCapability Shader\n"
                             "OpCapability Float64\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %wide %unused %list %place\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "OpDecorate %unused Location 0\n"
                             "OpDecorate %list Location 2\n"
                             "OpDecorate %wide Location 5\n"
                             "OpDecorate %wide Flat\n"
                             "OpDecorate %place BuiltIn FragCoord\n"
                             "%void = OpTypeVoid\n"
                             "%int = OpTypeInt 32 1\n"
                             "%float = OpTypeFloat 32\n"
                             "%double = OpTypeFloat 64\n"
                             "%vec4 = OpTypeVector %float 4\n"
                             "%dvec4 = OpTypeVector %double 4\n"
                             "%one = OpConstant %int 1\n"
                             "%three = OpConstant %int 3\n"
                             "%array = OpTypeArray %vec4 %three\n"
                             "%to_vec4 = OpTypePointer Input %vec4\n"
                             "%to_dvec4 = OpTypePointer Input %dvec4\n"
                             "%to_array = OpTypePointer Input %array\n"
                             "%unused = OpVariable %to_vec4 Input\n"
                             "%list = OpVariable %to_array Input\n"
                             "%wide = OpVariable %to_dvec4 Input\n"
                             "%place = OpVariable %to_vec4 Input\n"
                             "%type = OpTypeFunction %void\n"
                             "%main = OpFunction %void None %type\n"
                             "%entry = OpLabel\n"
                             "%element = OpAccessChain %to_vec4 %list %one\n"
                             "%a = OpLoad %vec4 %element\n"
                             "%b = OpLoad %dvec4 %wide\n"
                             "%c = OpLoad %vec4 %place\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

TEST(only_what_is_read_is_listed)
{
    spk_context *context = spk_context_create(NULL);
    spk_buffer list;
    assert_int_equal(
        spk_find_live_inputs(context, &(spk_input){SHADER, strlen(SHADER), NULL}, &list), SPK_OK);
    assert_string_equal(list.data, "3,5,6,builtin:15");
    spk_buffer_free(context, &list);
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_what_is_read_is_listed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
