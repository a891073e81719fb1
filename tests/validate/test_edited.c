/* What only a module that was changed in memory can have. */
#include "harness/unit.h"

#include "api/job.h"
#include "api/load.h"
#include "ir/ir.h"

static const char source[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint GLCompute %main \"main\"\n"
                             "OpDecorate %second NoContraction\n"
                             "%void = OpTypeVoid\n"
                             "%fn = OpTypeFunction %void\n"
                             "%float = OpTypeFloat 32\n"
                             "%one = OpConstant %float 1\n"
                             "%main = OpFunction %void None %fn\n"
                             "%entry = OpLabel\n"
                             "%first = OpFNegate %float %one\n"
                             "%second = OpFNegate %float %first\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

typedef struct Edit {
    void (*apply)(Module *m, Id id);
    uint32_t place;      /* in the block */
    const char *message; /* NULL if the module stays valid */
    bool seen;
} Edit;

static void note_message(void *user, const spk_diagnostic *diagnostic)
{
    Edit *edit = user;
    edit->seen |= edit->message && strstr(diagnostic->message, edit->message);
}

static void apply_and_check(Context *context, void *argument)
{
    const Edit *edit = argument;
    Module *m = load_module(context, &(spk_input){source, sizeof source - 1, NULL});
    Id id = ir_first(m, ir_entry_block(m, ir_first(m, SECTION_FUNCTIONS)));
    for (uint32_t i = 0; i < edit->place; i++)
        id = ir_next(m, id);
    edit->apply(m, id);
    check_output(m);
}

static void check_edit(Edit edit)
{
    spk_context *context = spk_context_create(NULL);
    spk_set_diagnostic_callback(context, note_message, &edit);
    assert_int_equal(job_run(context, apply_and_check, &edit, NULL),
                     edit.message ? SPK_INVALID_OUTPUT : SPK_OK);
    assert_true(edit.seen == (edit.message != NULL));
    spk_context_destroy(context);
}

TEST(decorations_go_with_their_target)
{
    check_edit((Edit){.apply = ir_erase, .place = 1});
}

TEST(lost_definitions_are_caught)
{
    check_edit((Edit){.apply = ir_erase, .message = "used after it was erased"});
    check_edit((Edit){.apply = ir_unlink, .message = "not part of the module"});
}

TEST(lost_terminators_are_caught)
{
    check_edit((Edit){.apply = ir_erase, .place = 2, .message = "does not end with a terminator"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(decorations_go_with_their_target),
                                       cmocka_unit_test(lost_definitions_are_caught),
                                       cmocka_unit_test(lost_terminators_are_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
