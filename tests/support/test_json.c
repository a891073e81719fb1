#include "harness/unit.h"

#include "base/context.h"
#include "base/json.h"

TEST(nests_and_indents)
{
    Context *context = spk_context_create(NULL);
    Text text = {.arena = &context->arena};
    Json json = {.text = &text};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "empty");
    json_end_array(&json);
    json_begin_array(&json, "line");
    json_one_line(&json);
    json_signed(&json, NULL, INT64_MIN);
    json_begin_object(&json, NULL);
    json_bool(&json, "a", true);
    json_string(&json, "b", NULL);
    json_end_object(&json);
    json_end_array(&json);
    json_unsigned(&json, "last", UINT64_MAX);
    json_end_object(&json);
    assert_string_equal(text_string(&text),
                        "{\n"
                        "  \"empty\": [],\n"
                        "  \"line\": [-9223372036854775808, {\"a\": true, \"b\": null}],\n"
                        "  \"last\": 18446744073709551615\n"
                        "}\n");
    spk_context_destroy(context);
}

TEST(keeps_any_string_valid)
{
    static const char *const cases[][2] = {
        {"\"\\\n\t\x01\x7f", "\"\\\"\\\\\\n\\t\\u0001\\u007f\""},
        {"\xc3\xa9\xf0\x9f\x98\x80", "\"\xc3\xa9\xf0\x9f\x98\x80\""},
        {"\xc0\xa2", "\"\\ufffd\\ufffd\""},                       /* an overlong quote mark */
        {"\xed\xa0\x80", "\"\\ufffd\\ufffd\\ufffd\""},            /* a surrogate */
        {"\xf4\x90\x80\x80", "\"\\ufffd\\ufffd\\ufffd\\ufffd\""}, /* past the last plane */
        {"\xe2\"", "\"\\ufffd\\\"\""},                            /* cut short by a quote mark */
    };
    Context *context = spk_context_create(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {.arena = &context->arena};
        json_string(&(Json){.text = &text}, NULL, cases[i][0]);
        assert_string_equal(text_string(&text), cases[i][1]);
    }
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nests_and_indents),
        cmocka_unit_test(keeps_any_string_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
