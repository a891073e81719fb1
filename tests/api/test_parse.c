/* Splitting: a binary into operands, and a recipe file into flags. */
#include "harness/unit.h"

#include <stdio.h>
#include <string.h>

#include "spvkit/spvkit.h"

typedef struct Trace {
    char text[512];
    unsigned count, most;
} Trace;

static void add(Trace *trace, const char *before, const char *word)
{
    size_t size = strlen(trace->text);
    snprintf(trace->text + size, sizeof trace->text - size, "%s%s", before, word ? word : "?");
}

static int follow(void *user, const spk_instruction *instruction)
{
    Trace *trace = user;
    uint32_t next = 1;
    add(trace, trace->count ? "; " : "", spk_opcode_name(instruction->words[0] & 0xFFFF));
    if (instruction->ext_set)
        add(trace, " of ", instruction->ext_set);
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const spk_operand *operand = &instruction->operands[i];
        add(trace, " ", operand->kind);
        if (operand->number_type)
            add(trace, ":", spk_opcode_name(operand->number_type[0] & 0xFFFF));
        assert_int_equal(operand->first_word, next);
        next += operand->word_count;
    }
    assert_int_equal(next, instruction->words[0] >> 16);
    return ++trace->count == trace->most;
}

static spk_status parse_text(const char *text, Trace *trace)
{
    spk_context *context = spk_context_create(NULL);
    spk_buffer module;
    assert_int_equal(spk_assemble(context, &(spk_input){text, strlen(text), NULL}, 0, &module),
                     SPK_OK);
    spk_status status =
        spk_parse(context, &(spk_input){module.data, module.size, NULL}, follow, trace);
    spk_buffer_free(context, &module);
    spk_context_destroy(context);
    return status;
}

TEST(operands_have_their_kinds_and_numbers_their_types)
{
    Trace trace = {0};
    assert_int_equal(parse_text("%set = OpExtInstImport \"GLSL.std.450\" %long = OpTypeInt 64 1 "
                                "%c = OpConstant %long -1 %a = OpExtInst %long %set SAbs %c "
                                "OpSwitch %a %default 5 %case",
                                &trace),
                     SPK_OK);
    assert_string_equal(
        trace.text,
        "OpExtInstImport IdResult LiteralString; OpTypeInt IdResult LiteralInteger LiteralInteger; "
        "OpConstant IdResultType IdResult LiteralContextDependentNumber:OpTypeInt; "
        "OpExtInst of GLSL.std.450 IdResultType IdResult IdRef LiteralExtInstInteger IdRef; "
        "OpSwitch IdRef IdRef LiteralContextDependentNumber:OpTypeInt IdRef");
}

TEST(what_the_grammar_lacks_has_no_kind)
{
    Trace trace = {0};
    assert_int_equal(parse_text("OpCapability !99999 OpNop !0x0003FFFF !1 !2", &trace), SPK_OK);
    assert_string_equal(trace.text, "OpCapability ?; OpNop; ? ?");
}

TEST(malformed_words_fail_unless_the_callback_stops_before_them)
{
    static const char *const texts[] = {
        "OpNop !0",
        "OpNop !0x00030011 !1",
        "OpNop !0x00010011",
        "OpNop !0x00030011 !1 !1",
        "OpNop !0x00020013 !0",
        "OpNop !0x0002000A !0x41414141",
        "OpNop !0x0004002B !1 !2 !3",
        "OpNop !0x0005000C !1 !2 !3 !4",
        "%a = OpTypeVoid !0x00020014 %a",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        Trace trace = {0};
        assert_int_equal(parse_text(texts[i], &trace), SPK_INVALID_INPUT);
        assert_int_equal(trace.count, 1);
        assert_int_equal(parse_text(texts[i], &(Trace){.most = 1}), SPK_OK);
    }
}

TEST(a_recipe_is_split_into_flags)
{
    static const char text[] = "-O --mine 'a b' # comment\n--x", flags[] = "-O\0--mine=a b\0--x";
    spk_context *context = spk_context_create(NULL);
    spk_buffer output;
    assert_int_equal(spk_recipe_split(context, &(spk_input){text, strlen(text), NULL}, &output),
                     SPK_OK);
    assert_int_equal(output.size, sizeof flags);
    assert_memory_equal(output.data, flags, sizeof flags);
    spk_buffer_free(context, &output);
    assert_int_equal(spk_recipe_split(context, &(spk_input){"'", 1, NULL}, &output),
                     SPK_INVALID_INPUT);
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_have_their_kinds_and_numbers_their_types),
        cmocka_unit_test(what_the_grammar_lacks_has_no_kind),
        cmocka_unit_test(malformed_words_fail_unless_the_callback_stops_before_them),
        cmocka_unit_test(a_recipe_is_split_into_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
