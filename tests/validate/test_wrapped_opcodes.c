/* OpSpecConstantOp holds an opcode in a whole word, and any instruction's operands after it. */
#include "harness/unit.h"

#include "spirv/grammar.h"
#include "spvkit/spvkit.h"

#define HEAD(op, size) ((uint32_t)(size) << 16 | (op))

enum {
    UINT = 1,
    THREE,
    WRAPPER,
    BOUND,
    NO_SUCH_ID = 0x6F000000,
    HIGH_HALF = 1 << 16
};

static const uint32_t declarations[][5] = {
    {0x07230203, 0x10300, 0, BOUND, 0},
    {HEAD(OpCapability, 2), CapabilityShader},
    {HEAD(OpCapability, 2), CapabilityLinkage},
    {HEAD(OpMemoryModel, 3), AddressingModelLogical, MemoryModelGLSL450},
    {HEAD(OpTypeInt, 4), UINT, 32, 0},
    {HEAD(OpConstant, 4), UINT, THREE, 3}};

static void note_unknown(void *user, const spk_diagnostic *diagnostic)
{
    *(bool *)user |= strstr(diagnostic->message, "not in the grammar") != NULL;
}

static spk_status validate_wrapped(uint32_t op, uint32_t second, bool *is_unknown)
{
    const uint32_t wrapper[] = {HEAD(OpSpecConstantOp, 6), UINT, WRAPPER, op, THREE, second};
    uint32_t words[32];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        size_t size = i ? declarations[i][0] >> 16 : COUNT_OF(declarations[0]);
        memcpy(words + count, declarations[i], size * sizeof *words);
        count += size;
    }
    memcpy(words + count, wrapper, sizeof wrapper);
    const spk_input input = {words, count * sizeof *words + sizeof wrapper, NULL};

    spk_context *context = spk_context_create(NULL);
    *is_unknown = false;
    spk_set_diagnostic_callback(context, note_unknown, is_unknown);
    spk_status status = spk_validate(context, &input, NULL);
    spk_context_destroy(context);
    return status;
}

TEST(an_opcode_is_not_known_by_its_low_half)
{
    bool is_unknown;
    assert_int_equal(validate_wrapped(OpIAdd, THREE, &is_unknown), SPK_OK);
    for (uint32_t op = 0; op < OPCODE_LIMIT; op++) {
        assert_int_equal(validate_wrapped(HIGH_HALF | op, NO_SUCH_ID, &is_unknown),
                         SPK_INVALID_INPUT);
        assert_true(is_unknown);
    }
}

TEST(a_wrapped_extended_instruction_has_no_set)
{
    const uint32_t ops[] = {OpExtInst, OpExtInstWithForwardRefsKHR};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        bool is_unknown;
        assert_int_equal(validate_wrapped(ops[i], 1, &is_unknown), SPK_INVALID_INPUT);
        assert_true(is_unknown);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_opcode_is_not_known_by_its_low_half),
                                       cmocka_unit_test(a_wrapped_extended_instruction_has_no_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
