/* Each range has to hold whatever evaluation gives for any members of the operands' ranges. */
#include "harness/unit.h"

#include "harness/random.h"
#include "spirv/evaluate/evaluate.h"
#include "spirv/evaluate/ranges.h"

enum {
    TRIALS = 300,
    MEMBERS = 3
};

static const uint32_t widths[] = {8, 8, 16, 32, 64};

static Constant scalar_of(uint32_t width, uint64_t bits)
{
    return (Constant){width == 1 ? NUMBER_BOOL : NUMBER_INT, width, 1, 1, {bits}};
}

/* Mostly near zero or a power of two, where the mistakes are. */
static uint64_t random_number(uint64_t *seed, uint32_t width)
{
    uint64_t bits = random_bits(seed), near = bits % 7 - 3,
             power = UINT64_C(1) << (bits >> 8) % width;
    const uint64_t forms[] = {near,
                              near + 3,
                              power + near,
                              (bits >> 24) % width,
                              random_bits(seed) & (power - 1),
                              random_bits(seed)};
    return forms[(bits >> 16) % COUNT_OF(forms)] & low_bits(width);
}

static Range random_range(uint64_t *seed, uint32_t width, uint64_t *members)
{
    Range range = {0};
    uint64_t form = random_bits(seed) % 4;
    for (uint32_t i = 0; i < MEMBERS; i++) {
        members[i] = i && !form ? members[0] : random_number(seed, width);
        Range one = range_exactly(width, members[i]);
        range = !i ? one : form == 1 ? range_widen(&range, &one) : range_join(&range, &one);
    }
    return range;
}

static bool is_logical(uint32_t op)
{
    return op >= OpLogicalEqual && op <= OpLogicalNot;
}

/* Returns how many results were better than nothing. */
static uint32_t check_operation(uint32_t op, bool is_glsl, uint32_t count)
{
    uint64_t seed = op, members[RANGE_MOST_OPERANDS][MEMBERS];
    uint32_t informative = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        bool is_bool = !is_glsl && is_logical(op);
        uint32_t width = is_bool   ? 1
                         : is_glsl ? 32
                                   : widths[trial % COUNT_OF(widths)],
                 result = width;
        if (!is_glsl && (op == OpUConvert || op == OpSConvert))
            result = widths[trial / 5 % COUNT_OF(widths)];
        if (!is_glsl && op_compares_integers(op))
            result = 1;
        Range ranges[RANGE_MOST_OPERANDS];
        for (uint32_t i = 0; i < count; i++)
            ranges[i] = random_range(&seed, width, members[i]);
        Range range =
            is_glsl ? range_of_glsl(op, result, ranges) : range_of_core(op, result, ranges);
        Range unknown = range_unknown(result);
        informative += !range_covers(&range, &unknown);

        for (uint32_t choice = 0; choice < MEMBERS * MEMBERS; choice++) {
            Constant operands[RANGE_MOST_OPERANDS] = {0}, results[2] = {scalar_of(result, 0)};
            for (uint32_t i = 0; i < count; i++)
                operands[i] =
                    scalar_of(width, members[i][(i % 2 ? choice / MEMBERS : choice) % MEMBERS]);
            bool is_defined = is_glsl ? evaluate_glsl(op, operands, count, 0, results)
                                      : evaluate_core(op, operands, count, 0, results);
            if (is_defined ? !range_has(&range, results[0].bits[0])
                           : !range_covers(&range, &unknown))
                fail_msg("opcode %u, trial %u, operands %llx and %llx", op, trial,
                         (unsigned long long)operands[0].bits[0],
                         (unsigned long long)operands[count - 1].bits[0]);
        }
    }
    return informative;
}

TEST(results_cover_all_that_operations_give)
{
    for (uint32_t op = 0; op <= OpBitCount; op++) {
        if (range_core_operands(op))
            assert_true(check_operation(op, false, range_core_operands(op)) > 0);
        if (range_glsl_operands(op))
            assert_true(check_operation(op, true, range_glsl_operands(op)) > 0);
    }
}

TEST(a_test_keeps_all_values_that_pass_it)
{
    uint64_t seed = 1, xs[MEMBERS], ys[MEMBERS];
    for (uint32_t trial = 0; trial < 100 * TRIALS; trial++) {
        uint32_t width = widths[trial % COUNT_OF(widths)], op = OpIEqual + trial / 5 % 10;
        Range x = random_range(&seed, width, xs), y = random_range(&seed, width, ys);
        uint64_t mask = trial % 3 ? low_bits(width) : random_number(&seed, width);
        Constant operands[] = {scalar_of(width, xs[1] & mask), scalar_of(width, ys[2])};
        Constant results[2] = {scalar_of(1, 0)};
        assert_true(evaluate_core(op, operands, 2, 0, results));
        if (!results[0].bits[0])
            op = comparison_negated(op);
        Range kept = range_where_masked(&x, mask, op, &y);
        assert_true(range_has(&kept, xs[1]));
        if (trial % 3) {
            kept = range_where(&y, comparison_swapped(op), &x);
            assert_true(range_has(&kept, ys[2]));
        }
    }
}

TEST(values_are_never_counted_too_few)
{
    uint64_t seed = 2, members[MEMBERS];
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        Range range = random_range(&seed, 8, members);
        uint32_t count = 0;
        for (uint64_t value = 0; value < 256; value++)
            count += range_has(&range, value);
        assert_false(range_has_at_most(&range, count - 1));
    }
    Range four = range_between(32, 4, 7);
    assert_true(range_has_at_most(&four, 4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_cover_all_that_operations_give),
        cmocka_unit_test(a_test_keeps_all_values_that_pass_it),
        cmocka_unit_test(values_are_never_counted_too_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
