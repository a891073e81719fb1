/* The functions that came with version 2 of the plugin interface, used rightly and wrongly.
 * Injected code and neighbours also have tests in Python. */
#include "assertions.h"

#include <stdio.h>

#include "spvkit/spirv.h"

#define LIST(...)                                                                                  \
    (const spk_id[])                                                                               \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

static spk_id entry_point(spk_pass *pass)
{
    return pass->first(pass, SPK_ENTRY_POINTS);
}

static spk_id exit_of(spk_pass *pass, spk_id block)
{
    return pass->last(pass, block);
}

static spk_id vector_of(spk_pass *pass, spk_id type, uint32_t count)
{
    return pass->declare(pass, SPK_OpTypeVector, 0, SPK_WORDS(type, count));
}

static spk_id array_of(spk_pass *pass, spk_id type, uint32_t length)
{
    return pass->declare(pass, SPK_OpTypeArray, 0,
                         SPK_WORDS(type, pass->constant(pass, ID(int), length)));
}

TEST(the_public_numbers_are_the_grammars)
{
    assert_int_equal(SPK_OpImageSampleExplicitLod, 88);
    assert_int_equal(SPK_ImageOperandsLodMask, 2);
    assert_int_equal(SPK_GlslFMin, 37);
    assert_int_equal(SPK_DecorationNonUniformEXT, 5300);
}

static void show(spk_pass *pass)
{
    assert_holds(pass->text(pass, ID(next)), " = OpIAdd %");
    assert_null(pass->text(pass, 0));
    size_t before, after;
    assert_int_equal(pass->binary(pass, &before)[0], SPIRV_MAGIC);
    pass->build(pass, ID(latch), OpCopyObject, ID(int), LIST(ID(i)), 1);
    assert_non_null(pass->binary(pass, &after));
    assert_int_equal(after, before + 4);
}

TEST(text_and_binary)
{
    run_well(show);
}

static void follow_flow(spk_pass *pass)
{
    assert_true(pass->post_dominates(pass, ID(join), ID(body)));
    assert_true(pass->post_dominates(pass, ID(header), ID(then)));
    assert_true(pass->post_dominates(pass, ID(more), ID(i)));
    assert_false(pass->post_dominates(pass, ID(i), ID(more)));
    assert_false(pass->post_dominates(pass, ID(then), ID(body)));
    assert_false(pass->post_dominates(pass, ID(body), ID(header)));
    assert_false(pass->post_dominates(pass, ID(result), ID(body)));
    assert_int_equal(pass->immediate_post_dominator(pass, ID(odd)), ID(join));
    assert_int_equal(pass->immediate_post_dominator(pass, ID(header)), ID(exit));
    assert_int_equal(pass->immediate_post_dominator(pass, ID(exit)), 0);
    spk_id test = exit_of(pass, ID(header)), choice = exit_of(pass, ID(body));
    assert_list(pass->controlling_branches(pass, ID(doubled)), &choice, 1);
    assert_list(pass->controlling_branches(pass, ID(latch)), &test, 1);
    assert_list(pass->controlling_branches(pass, ID(header)), &test, 1);
    assert_list(pass->controlling_branches(pass, ID(exit)), NULL, 0);

    /* A new arm that ends the invocation. */
    spk_if made;
    pass->add_if(pass, ID(next), ID(odd), false, &made);
    assert_int_equal(pass->immediate_post_dominator(pass, ID(latch)), made.merge);
    pass->rewrite(pass, made.then_exit, OpKill, 0, NULL, 0);
    assert_int_equal(pass->immediate_post_dominator(pass, ID(latch)), 0);
    assert_list(pass->controlling_branches(pass, ID(header)), &made.else_exit, 1);
    pass->rewrite(pass, made.then_exit, OpBranch, 0, &made.merge, 1);

    /* A loop without an end. */
    pass->rewrite(pass, test, OpBranch, 0, LIST(ID(body)), 1);
    assert_true(pass->post_dominates(pass, ID(join), ID(entry)));
    assert_false(pass->post_dominates(pass, ID(exit), ID(entry)));
    assert_list(pass->controlling_branches(pass, ID(then)), &choice, 1);
}

TEST(post_dominators_and_control_dependence_follow_edits)
{
    run_well(follow_flow);
}

static void follow_pointers(spk_pass *pass)
{
    spk_id zero = pass->constant(pass, ID(int), 0);
    spk_id chain = pass->build_access_chain(pass, ID(exit), ID(buffer), &zero, 1);
    assert_int_equal(pass->pointee_type(pass, pass->type(pass, chain)), ID(float));
    assert_int_equal(pass->pointer_root(pass, chain), ID(buffer));
    assert_int_equal(pass->pointer_fate(pass, ID(buffer)), 0);
    pass->build(pass, ID(exit), OpLoad, ID(float), &chain, 1);
    assert_int_equal(pass->pointer_fate(pass, ID(buffer)), SPK_POINTER_READ);
    assert_int_equal(pass->pointer_fate(pass, ID(color)), SPK_POINTER_WRITTEN);
    spk_id atomic =
        pass->build(pass, ID(exit), OpAtomicLoad, ID(int), SPK_WORDS(ID(counter), ID(one), zero));
    assert_int_equal(pass->pointer_fate(pass, ID(counter)), SPK_POINTER_ESCAPES);
    pass->erase(pass, atomic);

    assert_list(pass->entry_points(pass, ID(magnitude)), LIST(entry_point(pass)), 1);
    assert_list(pass->entry_points(pass, ID(color)), NULL, 0);
    pass->replace(pass, ID(doubled), ID(x));
    assert_list(pass->entry_points(pass, ID(twice)), NULL, 0);
}

TEST(pointers_and_entry_points)
{
    run_well(follow_pointers);
}

static void count(spk_pass *pass)
{
    uint32_t trips = 0;
    assert_true(pass->trip_count(pass, ID(header), &trips));
    assert_int_equal(trips, 9);
    pass->set_operand(pass, ID(next), 1, pass->constant(pass, ID(int), 4));
    assert_true(pass->trip_count(pass, ID(header), &trips));
    assert_int_equal(trips, 3);
    spk_id bound = pass->build(pass, ID(more), OpLoad, ID(int), LIST(ID(counter)), 1);
    pass->set_operand(pass, ID(more), 1, bound);
    assert_false(pass->trip_count(pass, ID(header), NULL));

    assert_int_equal(pass->cost(pass, ID(next)), 1);
    assert_true(pass->cost(pass, ID(texel)) > 4);
    assert_true(pass->cost(pass, ID(exit)) >= pass->cost(pass, ID(texel)));
    assert_true(pass->cost(pass, ID(main)) > pass->cost(pass, ID(exit)));
    assert_int_equal(pass->cost(pass, ID(half)), 0);
}

TEST(trips_and_costs)
{
    run_well(count);
}

static void diverge(spk_pass *pass)
{
    assert_int_equal(pass->value_divergence(pass, ID(argument), 0), SPK_UNIFORM);
    assert_int_equal(pass->value_divergence(pass, ID(texel), 0), SPK_UNIFORM);
    assert_int_equal(pass->flow_divergence(pass, ID(twice)), SPK_UNIFORM);
    assert_false(pass->traits(pass, ID(texel)) & SPK_TAKES_DERIVATIVES);

    spk_id input = pass->add_stage_variable(pass, entry_point(pass), StorageClassInput, ID(int), 0);
    spk_id bound = pass->build(pass, ID(entry), OpLoad, ID(int), &input, 1);
    pass->set_operand(pass, ID(more), 1, bound);
    assert_int_equal(pass->flow_divergence(pass, ID(result)), SPK_UNIFORM_IN_QUAD);

    pass->set_operand(pass, bound, 0, ID(counter));
    assert_int_equal(pass->flow_divergence(pass, ID(result)), SPK_DIVERGENT);
    assert_int_equal(pass->flow_divergence(pass, ID(exit)), SPK_UNIFORM);
    assert_int_equal(pass->value_divergence(pass, ID(i), ID(body)), SPK_UNIFORM);
    assert_int_equal(pass->value_divergence(pass, ID(i), ID(texel)), SPK_DIVERGENT);
    spk_id slope = pass->build(pass, ID(exit), OpDPdx, ID(float), LIST(ID(x)), 1);
    assert_true(pass->traits(pass, slope) & SPK_TAKES_DERIVATIVES);
}

TEST(divergence_follows_edits)
{
    run_well(diverge);
}

/* The walk has its eye on the DebugDeclare when the question checks the module. */
static void ask_after_erasing(spk_pass *pass)
{
    uint32_t met = 0;
    size_t count;
    SPK_FOREACH(pass, pass->parent(pass, ID(local)), id) {
        if (id == ID(local))
            pass->erase(pass, id);
        met += pass->flow_divergence(pass, pass->first(pass, SPK_FUNCTIONS)) == SPK_UNIFORM &&
               pass->binary(pass, &count);
    }
    assert_int_equal(met, 3);
}

TEST(a_question_makes_no_handle_stale)
{
    Outcome outcome = run_pass_on(fixture_debug_shader, ask_after_erasing, NULL);
    assert_int_equal(outcome.status, SPK_OK);
    assert_null(strstr(outcome.text, "DebugDeclare"));
}

/* struct { float; vec3; float; float[2]; mat2; struct { vec2; }; int; }, by std140 and std430. */
static void lay_out(spk_pass *pass)
{
    static const uint32_t offsets[2][7] = {{0, 16, 28, 32, 64, 96, 112},
                                           {0, 16, 28, 32, 40, 56, 64}};
    spk_id number = ID(float), pair = vector_of(pass, number, 2);
    spk_id members[] = {number, vector_of(pass, number, 3), number, 0, 0, 0, ID(int)};
    members[3] = array_of(pass, number, 2);
    members[4] = pass->declare(pass, OpTypeMatrix, 0, SPK_WORDS(pair, 2));
    members[5] = pass->declare(pass, OpTypeStruct, 0, &pair, 1);
    spk_id type = pass->declare(pass, OpTypeStruct, 0, members, COUNT_OF(members));
    pass->set_name(pass, type, 1, "direction");
    for (uint32_t rule = 0; rule < 2; rule++) {
        assert_int_equal(pass->free_binding(pass, 0), 2 + rule);
        spk_id variable = pass->add_descriptor(
            pass, rule ? StorageClassStorageBuffer : StorageClassUniform, type, 0, 2 + rule);
        spk_id block = pass->pointee_type(pass, pass->type(pass, variable));
        for (uint32_t i = 0; i < COUNT_OF(members); i++)
            assert_int_equal(pass->offset_of(pass, block, i), offsets[rule][i]);
        assert_int_equal(pass->size_of(pass, block, SPK_NO_MEMBER), offsets[rule][6] + 4);
        assert_int_equal(pass->size_of(pass, block, 4), rule ? 16 : 24);
        assert_int_equal(pass->offset_of(pass, pass->element_type(pass, block, 3), 1),
                         rule ? 4 : 16);
        assert_string_equal(pass->name(pass, block, 1), "direction");
    }
    assert_int_equal(pass->offset_of(pass, members[1], 2), 8);
    assert_int_equal(pass->free_binding(pass, 1), 0);
    assert_int_equal(pass->decoration(pass, members[3], SPK_NO_MEMBER, DecorationArrayStride, NULL),
                     0);
}

TEST(buffers_are_laid_out)
{
    run_well(lay_out);
}

static void add_variables(spk_pass *pass)
{
    spk_id entry = entry_point(pass), block = pass->first(pass, pass->operand(pass, entry, 1));
    spk_id integer = pass->declare(pass, OpTypeInt, 0, SPK_WORDS(32, 0));
    spk_id number = pass->declare(pass, OpTypeFloat, 0, SPK_WORDS(32));
    spk_id zero = pass->constant(pass, integer, 0);
    spk_id values = pass->declare(pass, OpTypeRuntimeArray, 0, &integer, 1);
    spk_id buffer = pass->add_descriptor(pass, StorageClassStorageBuffer,
                                         pass->declare(pass, OpTypeStruct, 0, &values, 1), 1, 2);
    spk_id input = pass->add_stage_variable(pass, entry, StorageClassInput, integer, 3);
    spk_id sample = pass->add_built_in(pass, entry, StorageClassInput, integer, BuiltInSampleId);
    assert_int_equal(pass->add_built_in(pass, entry, StorageClassInput, integer, BuiltInSampleId),
                     sample);
    assert_int_equal(pass->free_location(pass, entry, StorageClassInput), 4);
    assert_int_equal(pass->free_location(pass, entry, StorageClassOutput), 0);
    spk_id index = pass->build(pass, block, OpLoad, integer, &sample, 1);
    spk_id value = pass->build(pass, block, OpLoad, integer, &input, 1);
    spk_id element = pass->build_access_chain(pass, block, buffer, SPK_WORDS(zero, index));
    pass->build(pass, block, OpStore, 0, SPK_WORDS(element, value));

    spk_id depth = pass->add_built_in(pass, entry, StorageClassOutput, number, BuiltInFragDepth);
    pass->build(pass, block, OpStore, 0, SPK_WORDS(depth, pass->constant(pass, number, 0)));
    spk_id type = pass->declare(pass, OpTypeSampler, 0, NULL, 0);
    spk_id sampler = pass->add_descriptor(pass, StorageClassUniformConstant, type, 1, 0);
    pass->build(pass, block, OpLoad, type, &sampler, 1);
}

TEST(variables_suit_each_version)
{
    for (int minor = 0; minor <= 6; minor++) {
        char module[512];
        snprintf(module, sizeof module,
                 "; SPIR-V\n; Version: 1.%d\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                 "OpEntryPoint Fragment %%main \"main\"\nOpExecutionMode %%main OriginUpperLeft\n"
                 "%%void = OpTypeVoid\n%%type = OpTypeFunction %%void\n"
                 "%%main = OpFunction %%void None %%type\n%%entry = OpLabel\nOpReturn\n"
                 "OpFunctionEnd\n",
                 minor);
        Outcome outcome = run_pass_on(module, add_variables, NULL);
        if (outcome.status != SPK_OK)
            fail_msg("1.%d: %s", minor, outcome.messages);
        assert_holds(outcome.text, minor < 3 ? " BufferBlock" : "OpTypePointer StorageBuffer");
        assert_holds(outcome.text, "OpCapability SampleRateShading");
        assert_null(strstr(strstr(outcome.text, "OpTypeRuntimeArray") + 1, "OpTypeRuntimeArray"));
        assert_holds(outcome.text, " Flat");
        assert_holds(outcome.text, " DepthReplacing");
    }
}

static void call_and_go_on(spk_pass *pass)
{
    spk_library *library = add_fixture_library(pass);
    spk_id pair = pass->call_library(pass, ID(texel), library, "pair", LIST(ID(x)), 1);
    spk_id lod = pass->build(pass, ID(texel), OpCompositeExtract, ID(float), SPK_WORDS(pair, 1));
    pass->set_operand(pass, ID(texel), 3, lod);
    assert_int_equal(pass->first(pass, pass->operand(pass, pair, 0)), 0);
    assert_int_equal(pass->value_divergence(pass, pair, 0), SPK_DIVERGENT);
    assert_true(pass->run_builtin(pass, "--inline"));
    assert_int_equal(pass->first(pass, SPK_FUNCTIONS), pass->last(pass, SPK_FUNCTIONS));
}

TEST(a_library_is_linked_before_a_built_in_pass)
{
    assert_holds(run_well(call_and_go_on).text, "OpFDiv");
}

static void misuse(spk_pass *pass)
{
    spk_id entry = entry_point(pass), x = ID(x), loop, theirs = 1;
    spk_library *library = add_fixture_library(pass);
    switch (*(const int *)pass->user) {
    case 0: pass->pointer_root(pass, x); break;
    case 1: pass->trip_count(pass, ID(body), NULL); break;
    case 2: pass->value_divergence(pass, x, ID(result)); break;
    case 3:
        pass->erase(pass, ID(next));
        pass->flow_divergence(pass, x);
        break;
    case 4:
        pass->set_operand(pass, ID(next), 1, ID(half));
        pass->trip_count(pass, ID(header), NULL);
        break;
    case 5: pass->size_of(pass, array_of(pass, ID(int), 2), SPK_NO_MEMBER); break;
    case 6: pass->offset_of(pass, ID(Block), 1); break;
    case 7:
        pass->size_of(pass, ID(Block), 0);
        pass->set_operand(pass, ID(Block), 0, ID(Block));
        pass->size_of(pass, ID(Block), 0);
        break;
    case 8: pass->add_descriptor(pass, StorageClassUniform, ID(Block), 0, 1); break;
    case 9: pass->add_descriptor(pass, StorageClassUniform, ID(int), 0, 5); break;
    case 10: pass->add_descriptor(pass, StorageClassPrivate, ID(Block), 0, 5); break;
    case 11:
        pass->add_stage_variable(pass, entry, StorageClassOutput, array_of(pass, ID(int), 2), 2);
        break;
    case 12: pass->add_built_in(pass, ID(main), StorageClassInput, ID(int), BuiltInLayer); break;
    case 13: pass->build_access_chain(pass, ID(exit), ID(buffer), LIST(ID(i)), 1); break;
    case 14: pass->call_library(pass, ID(exit), (spk_library *)&loop, "pair", &x, 1); break;
    case 15: pass->call_library(pass, ID(exit), library, "pair", LIST(ID(i)), 1); break;
    case 16:
        pass->call_library(pass, ID(exit), library, "pair", &x, 1);
        pass->run_builtin(pass, "--inline");
        pass->call_library(pass, ID(exit), library, "pair", &x, 1);
        break;
    case 17:
        x = pass->call_library(pass, ID(exit), library, "pair", &x, 1);
        loop = pass->add_block(pass, pass->operand(pass, x, 0));
        pass->build(pass, loop, OpUnreachable, 0, NULL, 0);
        return;
    case 18: pass->declare(pass, OpTypePointer, 0, SPK_WORDS(20269, ID(float))); break;
    default: pass->neighbour(pass, entry, 2, &theirs);
    }
    assert_true(pass->failed(pass));
    assert_null(pass->neighbour(pass, entry, SPK_NEXT_STAGE, &theirs));
    assert_int_equal(theirs + *pass->entry_points(pass, x) + pass->cost(pass, x), 0);
}

TEST(each_misuse_is_named)
{
    static const char *const messages[] = {
        "is not a pointer",
        "trip_count: the block is not the header of a loop",
        "is not code of the value's function",
        "was erased but is still used",
        "trip_count: validation found the errors above",
        "size_of: the array has no ArrayStride",
        "offset_of: the struct has no member 1",
        "size_of: the type holds itself",
        "add_descriptor: set 0, binding 1 is taken by",
        "a buffer's type must be a struct",
        "must be Uniform, StorageBuffer or UniformConstant",
        "add_stage_variable: location 3 is taken by",
        "is an OpFunction, not an OpEntryPoint",
        "index 0 goes into a struct, so it must be a constant",
        "the library is not one that add_library gave",
        "pairs has no pair(int); it exports pair(float)",
        "pairs was linked in by run_builtin",
        "was given blocks",
        "declare: StorageClass 20269 is not in the grammar",
        "neighbour: 2 is not a side",
    };
    for (int i = 0; i < (int)COUNT_OF(messages); i++) {
        Outcome outcome = run_pass_on(fixture_shader, misuse, &i);
        assert_int_not_equal(outcome.status, SPK_OK);
        assert_holds(outcome.messages, messages[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_public_numbers_are_the_grammars),
        cmocka_unit_test(text_and_binary),
        cmocka_unit_test(post_dominators_and_control_dependence_follow_edits),
        cmocka_unit_test(pointers_and_entry_points),
        cmocka_unit_test(trips_and_costs),
        cmocka_unit_test(divergence_follows_edits),
        cmocka_unit_test(a_question_makes_no_handle_stale),
        cmocka_unit_test(buffers_are_laid_out),
        cmocka_unit_test(variables_suit_each_version),
        cmocka_unit_test(a_library_is_linked_before_a_built_in_pass),
        cmocka_unit_test(each_misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
