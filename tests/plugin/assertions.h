/* What the tests of the plugin interface assert with. */
#ifndef SPVKIT_TESTS_PLUGIN_ASSERTIONS_H
#define SPVKIT_TESTS_PLUGIN_ASSERTIONS_H

#include "harness/unit.h"

#include "fixture.h"

#define ID(name) named(pass, #name)

#define assert_holds(text, part)                                                                   \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' is not in:\n%s", part, text);                                           \
    } while (0)

static inline Outcome run_well(void (*run)(spk_pass *))
{
    Outcome outcome = run_pass(run);
    if (outcome.status != SPK_OK || !outcome.reads_back)
        fail_msg("%s", outcome.messages);
    return outcome;
}

/* Asserts that a list holds just these ids, in any order. */
static inline void assert_list(const spk_id *list, const spk_id *expected, size_t count)
{
    size_t length = 0, found = 0;
    for (; list[length]; length++)
        for (size_t i = 0; i < count; i++)
            found += list[length] == expected[i];
    assert_int_equal(length, count);
    assert_int_equal(found, count);
}

#endif
