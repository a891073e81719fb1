/* Numbers as text, against the host's printf and strtod, which are exact on glibc. */
#include "harness/unit.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numerals.h"
#include "harness/random.h"

enum {
    SAMPLES = 20000
};

static int make_context(void **state)
{
    return (*state = spk_context_create(NULL)) == NULL;
}

static int destroy_context(void **state)
{
    spk_context_destroy(*state);
    return 0;
}

static Text make_text(void **state)
{
    return (Text){.arena = &((Context *)*state)->arena};
}

static uint64_t parse(const char *text, uint32_t width)
{
    FloatParts parts;
    assert_true(numeral_parse_decimal(text, strlen(text), &parts));
    return float_join(float_format(width), parts, NULL);
}

static void assert_parses_as_host(const char *text)
{
    if (parse(text, 64) != double_to_bits(strtod(text, NULL)) ||
        parse(text, 32) != float_from_double(strtof(text, NULL), 32))
        fail_msg("misread: %s", text);
}

static uint64_t random_finite(uint64_t *seed, uint32_t width)
{
    /* Short significands bring ties, and exponents near zero the positional forms. */
    uint64_t bits = random_bits(seed) & low_bits(width), choice = random_bits(seed);
    if (choice & 1)
        bits = float_from_double((double)(int16_t)bits / (double)(1u << (choice >> 8 & 31)), width);
    return float_classify(float_format(width), bits) < FLOAT_INFINITE ? bits : 0;
}

TEST(printing_matches_printf)
{
    uint64_t seed = 1;
    Text text = make_text(state);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t width = i & 1 ? 32 : 64, digits = i / 2 % 17 + 1;
        uint64_t bits = random_finite(&seed, width);
        char expected[64];
        snprintf(expected, sizeof expected, "%.*g", (int)digits, float_to_double(bits, width));
        text.size = 0;
        numeral_put_decimal(&text, float_split(float_format(width), bits), digits);
        assert_string_equal(text_string(&text), expected);
        assert_parses_as_host(expected);
    }
}

TEST(hexadecimal_is_exact)
{
    uint64_t seed = 2;
    Text text = make_text(state);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint64_t bits = random_finite(&seed, 64) >> (i % 8 ? 0 : i % 64);
        text.size = 0;
        numeral_put_hex_float(&text, float_split(float_format(64), bits));
        assert_int_equal(double_to_bits(strtod(text_string(&text), NULL)), bits);
        FloatParts parts;
        assert_true(numeral_parse_hex_float(text.data, text.size, &parts));
        assert_int_equal(float_join(float_format(64), parts, NULL), bits);
    }
}

TEST(ties_and_their_neighbours_are_read_correctly)
{
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 500; i++) {
        uint64_t bits = random_bits(&seed) % 0x7F7FFFFF;
        char text[1024];
        snprintf(text, sizeof text, "%.900e",
                 (float_to_double(bits, 32) + float_to_double(bits + 1, 32)) / 2);
        assert_int_equal(parse(text, 32), bits + (bits & 1));
        strchr(text, 'e')[-1] = '1';
        assert_int_equal(parse(text, 32), bits + 1);
    }
    for (int power = -340; power <= 340; power++) {
        char text[1024];
        snprintf(text, sizeof text, "1e%d", power);
        assert_parses_as_host(text);
        memset(text, '9', 900);
        snprintf(text + 900, 100, "e%d", power - 900);
        assert_parses_as_host(text);
    }
    static const char *const edges[] = {"9007199254740993",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.797693134862315808e308",
                                        "1e99999999999999999999999",
                                        "-1e-99999999999999999999",
                                        "0e999999",
                                        "000.00100",
                                        "5."};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        assert_parses_as_host(edges[i]);
}

TEST(the_shortest_form_reads_back)
{
    static const struct {
        double value;
        uint32_t width;
        const char *text;
    } cases[] = {{0.1, 16, "0.1"},           {0.1, 32, "0.1"},    {100, 32, "100"},
                 {-0.0, 64, "-0"},           {1e30, 32, "1e+30"}, {5e-324, 64, "5e-324"},
                 {1.0 / 3, 32, "0.33333334"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = make_text(state);
        numeral_put_shortest(&text, float_format(cases[i].width),
                             float_from_double(cases[i].value, cases[i].width));
        assert_string_equal(text_string(&text), cases[i].text);
    }
}

TEST(malformed_floats_are_refused)
{
    static const char *const texts[] = {"",    "-",    ".",   "1e",   "1e+", "1.2.3", "1,5",
                                        "inf", "1.0f", "0x1", "0xp1", "e5",  "--1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        FloatParts parts;
        assert_false(numeral_parse_decimal(texts[i], strlen(texts[i]), &parts));
        assert_false(numeral_parse_hex_float(texts[i], strlen(texts[i]), &parts));
    }
}

TEST(integers_fit_their_type)
{
    static const struct {
        const char *text;
        uint32_t width;
        bool is_signed;
        NumeralStatus status;
        int64_t value;
    } cases[] = {
        {"0", 8, false, NUMERAL_OK, 0},
        {"+010", 8, false, NUMERAL_OK, 8},
        {"-128", 8, true, NUMERAL_OK, -128},
        {"0xFF", 8, true, NUMERAL_OK, -1},
        {"18446744073709551615", 64, false, NUMERAL_OK, -1},
        {"-9223372036854775808", 64, true, NUMERAL_OK, INT64_MIN},
        {"128", 8, true, NUMERAL_OUT_OF_RANGE, 0},
        {"-129", 8, true, NUMERAL_OUT_OF_RANGE, 0},
        {"-1", 32, false, NUMERAL_OUT_OF_RANGE, 0},
        {"18446744073709551616", 64, false, NUMERAL_OUT_OF_RANGE, 0},
        {"", 32, false, NUMERAL_MALFORMED, 0},
        {"0x", 32, false, NUMERAL_MALFORMED, 0},
        {"08", 32, false, NUMERAL_MALFORMED, 0},
        {"1.0", 32, false, NUMERAL_MALFORMED, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t bits = 0;
        assert_int_equal(numeral_parse_integer(cases[i].text, strlen(cases[i].text), cases[i].width,
                                               cases[i].is_signed, &bits),
                         cases[i].status);
        assert_int_equal(bits, (uint64_t)cases[i].value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printing_matches_printf),
        cmocka_unit_test(hexadecimal_is_exact),
        cmocka_unit_test(ties_and_their_neighbours_are_read_correctly),
        cmocka_unit_test(the_shortest_form_reads_back),
        cmocka_unit_test(malformed_floats_are_refused),
        cmocka_unit_test(integers_fit_their_type),
    };
    return cmocka_run_group_tests(tests, make_context, destroy_context);
}
