/* Each function of the plugin interface, used rightly and wrongly. */
#include "assertions.h"

static void walk(spk_pass *pass)
{
    assert_true(pass->size >= sizeof *pass);
    assert_string_equal(pass->input_name, "fixture");
    assert_string_equal(pass->target_env, "spv1.6");
    assert_int_equal(pass->spirv_version, 0x10600);
    assert_string_equal(pass->option(pass, "level"), "3");
    assert_null(pass->option(pass, "fast"));
    assert_int_equal(((char *)pass->allocate(pass, 100))[99], 0);

    assert_int_equal(pass->first(pass, SPK_FUNCTIONS), ID(main));
    assert_int_equal(pass->next(pass, ID(main)), ID(twice));
    assert_int_equal(pass->last(pass, ID(main)), ID(exit));
    assert_int_equal(pass->previous(pass, ID(x)), ID(i));
    assert_int_equal(pass->parent(pass, ID(x)), ID(header));
    assert_int_equal(pass->parent(pass, ID(color)), SPK_GLOBALS);
    assert_int_equal(pass->first_parameter(pass, ID(twice)), ID(argument));
    assert_int_equal(pass->parent(pass, ID(argument)), ID(twice));
    assert_int_equal(pass->function_of(pass, ID(x)), ID(main));
    assert_int_equal(pass->function_of(pass, ID(color)), 0);
    assert_true(pass->exists(pass, ID(x)));
    assert_false(pass->exists(pass, pass->id_bound(pass)));

    assert_int_equal(pass->opcode(pass, ID(next)), OpIAdd);
    assert_int_equal(pass->glsl_opcode(pass, ID(magnitude)), GlslFAbs);
    assert_int_equal(pass->glsl_opcode(pass, ID(next)), 0);
    assert_int_equal(pass->type(pass, ID(next)), ID(int));
    assert_int_equal(pass->operand_count(pass, ID(texel)), 4);
    assert_int_equal(pass->operand(pass, ID(texel), 3), ID(x));
    assert_int_equal(pass->operand(pass, ID(texel), 4), 0);
    assert_true(pass->operand_is_id(pass, ID(texel), 3));
    assert_false(pass->operand_is_id(pass, ID(texel), 2));
    assert_int_equal(pass->traits(pass, ID(next)), SPK_IS_REMOVABLE | SPK_IS_PURE);
    assert_int_equal(pass->traits(pass, ID(doubled)), 0);
    assert_int_equal(pass->traits(pass, ID(one)), SPK_IS_CONSTANT);
    assert_int_equal(pass->traits(pass, ID(int)), SPK_IS_TYPE);
    assert_int_equal(pass->traits(pass, pass->last(pass, ID(exit))), SPK_IS_TERMINATOR);

    uint32_t line, column;
    assert_string_equal(pass->source(pass, ID(doubled), &line, &column), "fixture.frag");
    assert_int_equal(line * 100 + column, 1205);
    assert_int_equal(pass->opcode(pass, pass->type(pass, pass->next(pass, 0))), 0);
    pass->report(pass, SPK_REPORT_NOTE, ID(doubled), "%d calls", 1);
}

TEST(walks_and_reads_instructions)
{
    Outcome outcome = run_well(walk);
    assert_string_equal(outcome.messages, "1 calls [probe] (fixture.frag:12)\n");
}

static void ask_about_declarations(spk_pass *pass)
{
    spk_id vec4 = pass->pointee_type(pass, pass->type(pass, ID(color)));
    assert_int_equal(pass->element_count(pass, vec4), 4);
    assert_int_equal(pass->scalar_type(pass, vec4), ID(float));
    assert_int_equal(pass->scalar_type(pass, ID(Block)), 0);
    assert_int_equal(pass->element_type(pass, ID(Block), 0), ID(float));
    assert_int_equal(pass->element_type(pass, ID(Block), 1), 0);
    uint64_t bits = 0;
    assert_true(pass->constant_value(pass, ID(centre), &bits));
    assert_int_equal(bits, 0x3F000000);
    assert_false(pass->constant_value(pass, ID(x), &bits));

    uint32_t value = 0;
    assert_string_equal(pass->name(pass, ID(Block), 0), "scale");
    assert_null(pass->name(pass, vec4, SPK_NO_MEMBER));
    spk_id location = pass->decoration(pass, ID(color), SPK_NO_MEMBER, DecorationLocation, &value);
    assert_int_equal(value, 3);
    assert_true(pass->decoration(pass, ID(Block), 0, DecorationOffset, &value));
    assert_int_equal(value, 16);
    assert_false(pass->decoration(pass, ID(Block), SPK_NO_MEMBER, DecorationOffset, NULL));
    const spk_id *annotations = pass->annotations(pass, ID(color));
    assert_true((annotations[0] == location || annotations[1] == location) && !annotations[2]);

    spk_id entry_point = pass->first(pass, SPK_ENTRY_POINTS);
    assert_string_equal(pass->string(pass, entry_point, 2), "main");
    assert_null(pass->string(pass, entry_point, 3));
    assert_true(pass->execution_mode(pass, ID(main), ExecutionModeOriginUpperLeft));
    assert_false(pass->execution_mode(pass, ID(twice), ExecutionModeOriginUpperLeft));
    assert_true(pass->has_capability(pass, CapabilityMatrix));
    assert_false(pass->has_extension(pass, "SPV_KHR_non_semantic_info"));
}

TEST(reads_types_constants_and_decorations)
{
    run_well(ask_about_declarations);
}

static void ask_about_flow(spk_pass *pass)
{
    assert_list(pass->successors(pass, ID(header)), SPK_WORDS(ID(body), ID(exit)));
    assert_list(pass->predecessors(pass, ID(header)), SPK_WORDS(ID(entry), ID(latch)));
    assert_list(pass->predecessors(pass, ID(latch)), SPK_WORDS(ID(join)));
    assert_list(pass->callees(pass, ID(main)), SPK_WORDS(ID(twice)));
    assert_list(pass->callers(pass, ID(twice)), SPK_WORDS(ID(main)));
    assert_list(pass->callers(pass, ID(main)), NULL, 0);
    assert_list(pass->reached_functions(pass, ID(main)), SPK_WORDS(ID(main), ID(twice)));
    assert_true(pass->is_reachable(pass, ID(sum)));
    assert_true(pass->dominates(pass, ID(body), ID(next)));
    assert_false(pass->dominates(pass, ID(then), ID(join)));
    assert_true(pass->dominates(pass, ID(i), ID(more)));
    assert_false(pass->dominates(pass, ID(more), ID(i)));
    assert_true(pass->dominates(pass, ID(one), ID(result)));
    assert_true(pass->dominates(pass, ID(argument), ID(result)));
    assert_false(pass->dominates(pass, ID(argument), ID(next)));
    assert_int_equal(pass->immediate_dominator(pass, ID(join)), ID(body));
    assert_int_equal(pass->loop(pass, ID(doubled)), ID(header));
    assert_int_equal(pass->loop(pass, ID(header)), ID(header));
    assert_int_equal(pass->loop(pass, ID(texel)), 0);
    assert_int_equal(pass->outer_loop(pass, ID(doubled)), 0);

    /* Taking an edge away by hand is seen too. */
    spk_id branch = pass->last(pass, ID(body));
    pass->set_operand(pass, branch, 1, ID(join));
    assert_false(pass->is_reachable(pass, ID(then)));
    pass->set_operand(pass, branch, 1, ID(then));
    assert_true(pass->is_reachable(pass, ID(then)));
}

TEST(answers_about_control_flow_and_calls)
{
    run_well(ask_about_flow);
}

static void wrap_each_use(spk_pass *pass)
{
    spk_id magnitude = ID(magnitude), result = ID(result);
    assert_int_equal(pass->use_count(pass, magnitude), 2);
    uint32_t visits = 0;
    SPK_FOREACH_USE(pass, magnitude, use) {
        spk_id copy = pass->build(pass, use.user, OpCopyObject, ID(float), &magnitude, 1);
        pass->set_operand(pass, use.user, use.operand, copy);
        visits++;
    }
    assert_int_equal(visits, 2);
    assert_int_equal(pass->use_count(pass, magnitude), 2);

    pass->replace(pass, pass->operand(pass, result, 0), ID(argument));
    assert_int_equal(pass->operand(pass, result, 0), ID(argument));
    assert_int_equal(pass->operands(pass, result)[0], ID(argument));
    assert_int_equal(pass->use_count(pass, ID(argument)), 2);
    assert_int_equal(pass->use_count(pass, magnitude), 1);

    spk_id negated = pass->build(pass, pass->next(pass, result), OpFNegate, ID(float), &result, 1);
    pass->replace_uses(pass, result, negated);
    assert_int_equal(pass->operand(pass, negated, 0), result);
    pass->rewrite(pass, result, OpFMul, ID(float), SPK_WORDS(ID(argument), ID(half)));
    assert_int_equal(pass->use_count(pass, ID(argument)), 2);
    pass->copy_source(pass, result, ID(doubled));
    pass->set_name(pass, negated, SPK_NO_MEMBER, "negated");
    assert_true(pass->run_builtin(pass, "--remove-unused-interface-variables"));
    assert_int_equal(pass->use_count(pass, ID(counter)), 0);
}

TEST(uses_follow_edits)
{
    Outcome outcome = run_well(wrap_each_use);
    assert_holds(outcome.text, "%result = OpFMul %float %argument %half");
    assert_holds(outcome.text, "%negated = OpFNegate %float %result");
    assert_holds(outcome.text, "OpReturnValue %negated");
}

static void add_declarations(spk_pass *pass)
{
    assert_int_equal(pass->declare(pass, OpTypeInt, 0, SPK_WORDS(32, 1)), ID(int));
    assert_int_equal(pass->constant(pass, ID(int), 1), ID(one));
    assert_int_equal(pass->constant(pass, pass->type(pass, ID(centre)), 0x3F000000), ID(centre));
    assert_int_not_equal(pass->declare(pass, OpTypeStruct, 0, SPK_WORDS(ID(float))), ID(Block));

    /* A global may be given an operand that is newer than itself. */
    pass->append_operands(pass, ID(counter),
                          SPK_WORDS(pass->constant(pass, ID(int), (uint64_t)-7)));

    spk_id pointer = pass->declare(pass, OpTypePointer, 0, SPK_WORDS(StorageClassInput, ID(float)));
    spk_id input = pass->declare(pass, OpVariable, pointer, SPK_WORDS(StorageClassInput));
    spk_id entry_point = pass->first(pass, SPK_ENTRY_POINTS);
    pass->erase(pass, ID(buffer));
    for (int twice = 0; twice < 2; twice++) {
        pass->set_name(pass, input, SPK_NO_MEMBER, "added");
        pass->decorate(pass, input, SPK_NO_MEMBER, DecorationLocation, SPK_WORDS(5));
        pass->add_to_interface(pass, entry_point, input);
        pass->add_capability(pass, CapabilityFloat64);
        pass->add_extension(pass, "SPV_KHR_non_semantic_info");
    }
    pass->declare(pass, OpExecutionMode, 0, SPK_WORDS(ID(main), ExecutionModeEarlyFragmentTests));
    pass->set_operand(
        pass, pass->decoration(pass, ID(color), SPK_NO_MEMBER, DecorationLocation, NULL), 2, 4);
    spk_id printf_set = pass->add_import(pass, "NonSemantic.DebugPrintf");
    spk_id format = pass->add_string(pass, "x = %f");
    pass->build(pass, ID(exit), OpExtInst, pass->type(pass, ID(main)),
                SPK_WORDS(printf_set, 1, format, ID(x)));
}

TEST(adds_and_removes_declarations)
{
    Outcome outcome = run_well(add_declarations);
    assert_holds(outcome.text, "\"main\" %color %image %counter %added\n");
    assert_holds(outcome.text, "OpDecorate %color Location 4");
    assert_holds(outcome.text, "Private %int_n7");
    assert_holds(outcome.text, "EarlyFragmentTests");
    assert_null(strstr(outcome.text, "%buffer"));
    const char *const once[] = {"Float64", "OpExtension", "Location 5", "\"added\"", "x = %f"};
    for (size_t i = 0; i < COUNT_OF(once); i++) {
        assert_holds(outcome.text, once[i]);
        assert_null(strstr(strstr(outcome.text, once[i]) + 1, once[i]));
    }
}

static void swap_the_callee(spk_pass *pass)
{
    spk_id function = pass->add_function(pass, pass->operand(pass, ID(twice), 1), 0);
    spk_id block = pass->add_block(pass, function), x = pass->first_parameter(pass, function);
    spk_id root = pass->build_glsl(pass, block, GlslSqrt, ID(float), &x, 1);
    pass->build(pass, block, OpReturnValue, 0, &root, 1);
    pass->set_name(pass, function, SPK_NO_MEMBER, "root");
    pass->move(pass, function, ID(main));
    pass->replace(pass, ID(twice), function);
    assert_list(pass->callees(pass, ID(main)), &function, 1);
}

TEST(adds_and_replaces_a_function)
{
    Outcome outcome = run_well(swap_the_callee);
    assert_holds(outcome.text, "OpFunctionCall %float %root %x");
    assert_holds(strstr(outcome.text, "Sqrt"), "%main = OpFunction");
    assert_null(strstr(outcome.text, "FAbs"));
}

static void add_control_flow(spk_pass *pass)
{
    spk_if branch;
    pass->add_if(pass, ID(next), ID(odd), true, &branch);
    spk_id step = pass->build(pass, branch.then_exit, OpIAdd, ID(int), SPK_WORDS(ID(i), ID(one)));
    pass->split_block(pass, branch.else_exit);
    spk_id phi = pass->add_phi(pass, &branch, step, ID(i));
    pass->set_operand(pass, ID(next), 0, phi);
    assert_int_equal(pass->operand(pass, ID(i), 3), branch.merge);
    assert_int_equal(pass->operand(pass, phi, 3), pass->parent(pass, branch.else_exit));

    spk_id tail = pass->split_block(pass, ID(more));
    assert_int_equal(pass->opcode(pass, pass->next(pass, ID(x))), OpLoopMerge);
    assert_int_equal(pass->loop(pass, tail), ID(header));

    pass->split_block(pass, ID(texel));
}

TEST(splits_blocks_and_adds_an_if)
{
    Outcome outcome = run_well(add_control_flow);
    /* The sample's OpSampledImage must have followed it into the new block. */
    assert_holds(strstr(outcome.text, "%sampled = OpSampledImage") + 20, "= OpSampledImage");
}

static void erase_what_is_unused(spk_pass *pass)
{
    assert_int_equal(pass->use_count(pass, ID(local)), 0);
    pass->erase(pass, ID(local));
    SPK_FOREACH(pass, SPK_GLOBALS, id)
        if (!pass->use_count(pass, id) && !(pass->traits(pass, id) & SPK_IS_DEBUG_INFO))
            pass->erase(pass, id);
}

TEST(debug_information_is_no_use_and_keeps_what_it_needs)
{
    Outcome outcome = run_pass_on(fixture_debug_shader, erase_what_is_unused, NULL);
    assert_string_equal(outcome.messages, "");
    assert_true(outcome.reads_back);
    assert_holds(outcome.text, "DebugLine");
    assert_holds(outcome.text, "DebugInfoNone");
    assert_holds(outcome.text, "OpConstant %uint 77");
    assert_null(strstr(outcome.text, "OpConstant %uint 99"));
    assert_null(strstr(outcome.text, "DebugDeclare"));
    assert_null(strstr(outcome.text, "OpVariable"));
}

static void edit_frozen_code(spk_pass *pass)
{
    spk_id block = pass->first(pass, pass->first(pass, SPK_FUNCTIONS));
    assert_int_equal(pass->opcode(pass, pass->first(pass, block)), 60000);
    assert_true(pass->traits(pass, pass->last(pass, block)) & SPK_IS_FROZEN);
    assert_true(pass->is_reachable(pass, block));
    pass->split_block(pass, pass->last(pass, block));
}

TEST(code_with_unknown_words_can_be_read_and_not_edited)
{
    static const char module[] = "OpCapability Shader\n"
                                 "OpCapability Linkage\n"
                                 "OpMemoryModel Logical GLSL450\n"
                                 "%void = OpTypeVoid\n"
                                 "%type = OpTypeFunction %void\n"
                                 "%main = OpFunction %void None %type\n"
                                 "%entry = OpLabel\n"
                                 "!0x0001EA60\n"
                                 "OpReturn\n"
                                 "OpFunctionEnd\n";
    Outcome outcome = run_pass_on(module, edit_frozen_code, NULL);
    assert_holds(outcome.messages, "split_block: this is frozen");
}

typedef struct Mistake {
    void (*make)(spk_pass *pass);
    const char *message;
} Mistake;

#define MISTAKES(X)                                                                                \
    X(out_of_range, pass->opcode(pass, 1000000), "opcode: 1000000 is not a handle")                \
    X(stale, spk_id x = ID(x); pass->erase(pass, x); pass->next(pass, x), "is stale")              \
    X(section, pass->erase(pass, SPK_GLOBALS), "is a section")                                     \
    X(zero, pass->erase(pass, 0), "erase: the handle is zero")                                     \
    X(no_container, pass->first(pass, ID(x)), "is an OpPhi, not a section, function or block")     \
    X(no_block, pass->predecessors(pass, ID(main)), "is an OpFunction, not an OpLabel")            \
    X(no_type, pass->constant(pass, ID(one), 0), "is an OpConstant, not a type")                   \
    X(no_bits, pass->constant(pass, ID(Block), 0), "is no scalar")                                 \
    X(few, pass->build(pass, ID(exit), OpIAdd, ID(int), SPK_WORDS(ID(i))), "too few operands")     \
    X(null, pass->build(pass, ID(exit), OpIAdd, ID(int), NULL, 2), "'operands' is NULL")           \
    X(untyped, pass->build(pass, ID(exit), OpUndef, 0, NULL, 0), "needs a result type")            \
    X(unknown, pass->build(pass, ID(exit), 65000, 0, NULL, 0), "opcode 65000 is not in")           \
    X(misplaced, pass->build(pass, ID(exit), OpTypeBool, 0, NULL, 0), "cannot be put there")       \
    X(into_itself, pass->move(pass, ID(main), ID(exit)), "cannot be put there")                    \
    X(no_operand, pass->set_operand(pass, ID(next), 2, ID(i)), "no such operand")                  \
    X(no_result, pass->set_operand(pass, ID(next), 0, pass->last(pass, ID(exit))), "a result")     \
    X(at_phi, pass->split_block(pass, ID(x)), "only after its phis")                               \
    X(option, pass->option(pass, "slow"), "declares no option 'slow'")                             \
    X(builtin, pass->run_builtin(pass, "--probe"), "failed in its call to run_builtin")            \
    X(open_flow, pass->add_block(pass, ID(main)); pass->loop(pass, ID(x)), "loop: the block has")  \
    X(open_builtin, pass->add_block(pass, ID(main)); pass->run_builtin(pass, "-O"), "terminator")  \
    X(open_end, pass->add_block(pass, ID(main)), "invalid: the block has no terminator")           \
    X(dangling, pass->erase(pass, ID(next)), "('next') was erased but is still used")              \
    X(early, pass->move(pass, ID(next), ID(then)), "left the module invalid")                      \
    X(ill_typed, pass->set_operand(pass, ID(next), 0, ID(x)), "left the module invalid")

#define DEFINE(name, calls, message)                                                               \
    static void mistake_##name(spk_pass *pass)                                                     \
    {                                                                                              \
        calls;                                                                                     \
    }
MISTAKES(DEFINE)

TEST(each_mistake_is_an_error_that_names_the_pass)
{
#define LIST(name, calls, message) {mistake_##name, message},
    static const Mistake mistakes[] = {MISTAKES(LIST)};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        Outcome outcome = run_pass(mistakes[i].make);
        assert_holds(outcome.messages, mistakes[i].message);
        assert_holds(outcome.messages, "pass 'probe' of plugin 'tests'");
        assert_int_equal(outcome.status, SPK_INVALID_OUTPUT);
    }
}

static void go_on_after_a_mistake(spk_pass *pass)
{
    spk_id x = ID(x), function = ID(main);
    assert_false(pass->failed(pass));
    pass->erase(pass, 0);
    assert_true(pass->failed(pass));
    assert_int_equal(pass->opcode(pass, x), 0);
    assert_int_equal(pass->first(pass, SPK_FUNCTIONS), 0);
    assert_int_equal(*pass->callees(pass, function), 0);
    assert_null(pass->allocate(pass, 1));
    pass->erase(pass, 1000000);
    *(bool *)pass->user = true;
}

TEST(the_first_error_sticks_and_the_pass_returns_normally)
{
    bool returned = false;
    Outcome outcome = run_pass_on(fixture_shader, go_on_after_a_mistake, &returned);
    assert_true(returned);
    assert_holds(outcome.messages, "erase: the handle is zero");
    assert_ptr_equal(strchr(outcome.messages, '\n'), strrchr(outcome.messages, '\n'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_and_reads_instructions),
        cmocka_unit_test(reads_types_constants_and_decorations),
        cmocka_unit_test(answers_about_control_flow_and_calls),
        cmocka_unit_test(uses_follow_edits),
        cmocka_unit_test(adds_and_removes_declarations),
        cmocka_unit_test(adds_and_replaces_a_function),
        cmocka_unit_test(splits_blocks_and_adds_an_if),
        cmocka_unit_test(debug_information_is_no_use_and_keeps_what_it_needs),
        cmocka_unit_test(code_with_unknown_words_can_be_read_and_not_edited),
        cmocka_unit_test(each_mistake_is_an_error_that_names_the_pass),
        cmocka_unit_test(the_first_error_sticks_and_the_pass_returns_normally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
