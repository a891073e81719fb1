#include "harness/unit.h"

#include "base/context.h"
#include "base/encoding.h"

static void check(const char *data, size_t size, const char *expected, size_t expected_size)
{
    Context *context = spk_context_create(NULL);
    Text text = encoding_to_utf8(&context->arena, data, size);
    assert_int_equal(text.size, expected_size);
    assert_memory_equal(text.data, expected, expected_size + 1);
    spk_context_destroy(context);
}

#define CHECK(data, expected) check(data, sizeof(data) - 1, expected, sizeof(expected) - 1)

TEST(drops_byte_order_marks)
{
    CHECK("\xef\xbb\xbfx", "x");
    CHECK("\xff\xfex\0", "x");
    CHECK("\xfe\xff\0x", "x");
    CHECK("\xff\xfe", "");
}

TEST(knows_utf16_without_a_mark)
{
    CHECK("x\0\xe9\0\n\0", "x\xc3\xa9\n");
    CHECK("\0x\0\xe9\0\n", "x\xc3\xa9\n");
}

TEST(joins_surrogates_and_replaces_lone_ones)
{
    CHECK("\xff\xfe\x3d\xd8\x00\xde", "\xf0\x9f\x98\x80");
    CHECK("\xff\xfe\x3d\xd8x\0\x3d\xd8", "\xef\xbf\xbdx\xef\xbf\xbd");
}

TEST(leaves_other_bytes_alone)
{
    CHECK("", "");
    CHECK("caf\xe9", "caf\xe9");
    CHECK("\x03\x02\x23\x07\0\0\x01\0x\0x\0", "\x03\x02\x23\x07\0\0\x01\0x\0x\0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drops_byte_order_marks),
        cmocka_unit_test(knows_utf16_without_a_mark),
        cmocka_unit_test(joins_surrogates_and_replaces_lone_ones),
        cmocka_unit_test(leaves_other_bytes_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
