#include "harness/unit.h"

#include "base/spelling.h"

static const char *nearest(const char *word)
{
    Spelling spelling = spelling_start(word, strlen(word));
    spelling_consider(&spelling, "--out-dir");
    spelling_consider(&spelling, "--target-env");
    return spelling.best;
}

TEST(suggests_the_nearest_name)
{
    assert_string_equal(nearest("--outdir"), "--out-dir");
    assert_string_equal(nearest("--traget-env"), "--target-env");
}

TEST(suggests_nothing_for_an_unrelated_word)
{
    assert_null(nearest("--preserve-bindings"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suggests_the_nearest_name),
        cmocka_unit_test(suggests_nothing_for_an_unrelated_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
