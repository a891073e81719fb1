/* Seeded sequences of calls. None may crash the host, and what it keeps up to date must equal what
 * is worked out afresh. An argument sets the number of sequences. */
#include "harness/unit.h"

#include <stdlib.h>

#include "fixture.h"
#include "harness/random.h"

enum {
    MOST_CALLS = 40,
    MOST_OPERANDS = 5
};

typedef struct Dice {
    spk_pass *pass;
    uint64_t seed;
} Dice;

static uint32_t roll(Dice *d, uint32_t sides)
{
    return sides ? (uint32_t)(random_bits(&d->seed) % sides) : 0;
}

/* Mostly a live handle, at times anything. */
static spk_id any_id(Dice *d)
{
    uint32_t bound = d->pass->id_bound(d->pass) + 2;
    spk_id id = roll(d, bound);
    for (uint32_t tries = roll(d, 20); tries && !d->pass->exists(d->pass, id); tries--)
        id = roll(d, bound);
    return id;
}

/* One with the opcode of `model`, which makes a call likely to be accepted. */
static spk_id id_like(Dice *d, spk_id model)
{
    spk_pass *pass = d->pass;
    for (int tries = 0; tries < 50 && pass->exists(pass, model); tries++) {
        spk_id id = any_id(d);
        if (pass->exists(pass, id) && pass->opcode(pass, id) == pass->opcode(pass, model))
            return id;
    }
    return any_id(d);
}

static void ask_anything(Dice *d, spk_id a, spk_id b)
{
    spk_pass *pass = d->pass;
    pass->traits(pass, a);
    pass->string(pass, a, roll(d, 4));
    pass->source(pass, a, NULL, NULL);
    pass->scalar_type(pass, a);
    pass->element_count(pass, a);
    pass->constant_value(pass, a, NULL);
    pass->name(pass, a, SPK_NO_MEMBER);
    pass->annotations(pass, a);
    pass->report(pass, SPK_REPORT_NOTE, a, "note");
    pass->dominates(pass, a, b);
    pass->immediate_dominator(pass, b);
    pass->reached_functions(pass, pass->function_of(pass, a));
    if (pass->opcode(pass, a) == OpLabel) {
        pass->successors(pass, a);
        pass->predecessors(pass, a);
    }
}

/* One at a time, as most are refused for most handles. */
static void analyse_anything(Dice *d, spk_id a, spk_id b)
{
    spk_pass *pass = d->pass;
    size_t count;
    pass->text(pass, a);
    pass->cost(pass, a);
    pass->entry_points(pass, a);
    switch (roll(d, 8)) {
    case 0: pass->pointer_fate(pass, pass->pointer_root(pass, a)); break;
    case 1: pass->size_of(pass, a, roll(d, 2) ? SPK_NO_MEMBER : 0); break;
    case 2: pass->offset_of(pass, a, roll(d, 2)); break;
    case 3: pass->value_divergence(pass, a, roll(d, 2) ? b : 0); break;
    case 4: pass->flow_divergence(pass, a); break;
    case 5: pass->trip_count(pass, pass->loop(pass, a), NULL); break;
    case 6: pass->binary(pass, &count); break;
    default: pass->post_dominates(pass, a, b); pass->controlling_branches(pass, b);
    }
}

static void add_anything(Dice *d, spk_id a, spk_id b)
{
    static const uint32_t classes[] = {StorageClassUniformConstant, StorageClassUniform,
                                       StorageClassStorageBuffer};
    spk_pass *pass = d->pass;
    spk_id entry_point = pass->first(pass, SPK_ENTRY_POINTS);
    spk_id type = roll(d, 2) ? a : pass->type(pass, a);
    uint32_t storage = roll(d, 2) ? StorageClassInput : StorageClassOutput, number = roll(d, 30);
    switch (roll(d, 5)) {
    case 0: pass->add_descriptor(pass, classes[number % 3], type, 0, number); break;
    case 1: pass->add_stage_variable(pass, entry_point, storage, type, number); break;
    case 2: pass->add_built_in(pass, entry_point, storage, type, number); break;
    case 3: pass->build_access_chain(pass, a, named(pass, "buffer"), &b, 1); break;
    default:
        b = roll(d, 2) ? b : named(pass, "half");
        pass->call_library(pass, a, add_fixture_library(pass), "pair", &b, 1);
    }
}

static void call_anything(Dice *d)
{
    spk_pass *pass = d->pass;
    spk_id a = any_id(d), b = roll(d, 2) ? id_like(d, a) : any_id(d);

    /* A variation on the instruction `b`. */
    uint32_t op = roll(d, 10) ? pass->opcode(pass, b) : roll(d, 400);
    spk_id type = roll(d, 4) ? pass->type(pass, b) : id_like(d, pass->type(pass, b));
    uint32_t words[MOST_OPERANDS], count = MIN(pass->operand_count(pass, b), MOST_OPERANDS);
    for (uint32_t i = 0; i < MOST_OPERANDS; i++) {
        words[i] = pass->operand(pass, b, i);
        if (!roll(d, 4))
            words[i] = pass->operand_is_id(pass, b, i) ? id_like(d, words[i]) : roll(d, 70);
    }
    uint32_t index = roll(d, 8) ? roll(d, count + 1) % MOST_OPERANDS : SPK_RESULT_TYPE;
    spk_if branch;

    switch (roll(d, 24)) {
    case 0: pass->build(pass, a, op, type, words, count); break;
    case 1: pass->declare(pass, op, type, words, count); break;
    case 2: pass->rewrite(pass, a, op, type, words, count); break;
    case 3: pass->set_operand(pass, b, index, index < count ? words[index] : type); break;
    case 4: pass->set_operand(pass, b, index, a); break;
    case 5: pass->append_operands(pass, b, words, MIN(count, 2)); break;
    case 6: pass->move(pass, a, b); break;
    case 7: pass->replace(pass, a, b); break;
    case 8: pass->replace_uses(pass, a, b); break;
    case 9: pass->erase(pass, a); break;
    case 10: pass->split_block(pass, a); break;
    case 11:
        pass->add_if(pass, a, named(pass, "more"), roll(d, 2), &branch);
        pass->add_phi(pass, &branch, b, b);
        break;
    case 12: pass->add_block(pass, roll(d, 2) ? a : pass->add_function(pass, a, 0)); break;
    case 13: pass->constant(pass, pass->type(pass, a), d->seed); break;
    case 14: pass->decorate(pass, a, index, roll(d, 48), words, count % 2); break;
    case 15: pass->add_to_interface(pass, pass->first(pass, SPK_ENTRY_POINTS), a); break;
    case 16: pass->run_builtin(pass, roll(d, 2) ? "-O" : "--strip-debug"); break;
    case 17:
    case 18: add_anything(d, a, b); break;
    case 19:
    case 20:
    case 21: analyse_anything(d, a, b); break;
    default: ask_anything(d, a, b);
    }
}

static void check_uses(spk_pass *pass)
{
    uint32_t bound = pass->id_bound(pass);
    uint32_t *counts = pass->allocate(pass, bound * sizeof *counts);
    for (spk_id id = 1; id < bound; id++) {
        if (!pass->exists(pass, id) || pass->traits(pass, id) & SPK_IS_DEBUG_INFO)
            continue;
        bool annotates =
            pass->parent(pass, id) == SPK_NAMES || pass->parent(pass, id) == SPK_DECORATIONS;
        if (annotates && !pass->exists(pass, pass->operand(pass, id, 0)))
            continue;
        counts[pass->type(pass, id)]++;
        for (uint32_t i = annotates; i < pass->operand_count(pass, id); i++)
            if (pass->operand_is_id(pass, id, i))
                counts[pass->operand(pass, id, i)]++;
    }
    for (spk_id id = 1; id < bound; id++) {
        if (!pass->exists(pass, id))
            continue;
        assert_int_equal(pass->use_count(pass, id), counts[id]);
        SPK_FOREACH_USE(pass, id, use) {
            assert_int_equal(pass->operand(pass, use.user, use.operand), id);
            counts[id]--;
        }
        assert_int_equal(counts[id], 0);
    }
}

typedef struct Sequence {
    uint64_t seeds[MOST_CALLS];
    uint32_t count;
    bool was_accepted;
} Sequence;

static void play(spk_pass *pass)
{
    Sequence *sequence = pass->user;
    for (uint32_t i = 0; i < sequence->count; i++)
        call_anything(&(Dice){pass, sequence->seeds[i]});
    sequence->was_accepted = !pass->failed(pass);
    if (sequence->was_accepted)
        check_uses(pass);
}

/* An error ends a run, so a sequence grows by one call at a time and drops a call that is refused.
 * Every other one also drops a call that leaves the module invalid. */
TEST(no_sequence_of_calls_breaks_the_host)
{
    uint32_t sequence_count = *(const uint32_t *)*state, accepted = 0, valid = 0;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < sequence_count; i++) {
        const char *module = i % 5 ? fixture_shader : fixture_debug_shader;
        Sequence sequence = {0};
        for (uint32_t attempt = 0; attempt < MOST_CALLS; attempt++) {
            sequence.seeds[sequence.count++] = random_bits(&seed);
            Outcome outcome = run_pass_on(module, play, &sequence);
            if (outcome.status == SPK_OK && !outcome.reads_back)
                fail_msg("sequence %u gave output that cannot be read:\n%s", i, outcome.text);
            accepted += sequence.was_accepted;
            valid += outcome.status == SPK_OK;
            sequence.count -= i % 2 ? outcome.status != SPK_OK : !sequence.was_accepted;
        }
    }
    assert_true(accepted > sequence_count * MOST_CALLS / 5 && valid > sequence_count);
}

static uint64_t digest_flow(spk_pass *pass, const spk_id *ids, uint32_t count)
{
    uint64_t digest = 0;
    for (uint32_t i = 0; i < count; i++) {
        digest = digest * 31 + pass->immediate_dominator(pass, ids[i]);
        digest = digest * 31 + pass->loop(pass, ids[i]);
        for (uint32_t j = 0; j < count; j++)
            digest = digest * 31 + pass->dominates(pass, ids[i], ids[j]);
    }
    return digest;
}

static uint32_t collect_code(spk_pass *pass, spk_id *ids)
{
    uint32_t count = 0;
    SPK_FOREACH(pass, pass->first(pass, SPK_FUNCTIONS), block)
        SPK_FOREACH(pass, block, id)
            ids[count++] = id;
    return count;
}

static void split_at_random(spk_pass *pass)
{
    Dice d = {pass, *(const uint64_t *)pass->user};
    spk_id ids[256] = {0}, condition = pass->constant(pass, named(pass, "bool"), 1);
    uint32_t count = collect_code(pass, ids);
    digest_flow(pass, ids, count);
    for (int i = 0; i < 12; i++, count = collect_code(pass, ids)) {
        spk_id at = ids[roll(&d, count)];
        spk_if branch;
        if (pass->opcode(pass, at) == OpPhi)
            continue;
        if (i % 3 == 0)
            pass->build(pass, at, OpCopyObject, pass->type(pass, condition), &condition, 1);
        else if (i % 3 == 1)
            pass->split_block(pass, at);
        else
            pass->add_if(pass, at, condition, roll(&d, 2), &branch);
    }
    check_uses(pass);
    uint64_t kept = digest_flow(pass, ids, count);
    pass->run_builtin(pass, "--preserve-bindings"); /* changes nothing, and drops the analyses */
    assert_int_equal(digest_flow(pass, ids, count), kept);
}

static const char one_block_loop[] = "OpCapability Shader\n"
                                     "OpMemoryModel Logical GLSL450\n"
                                     "OpEntryPoint GLCompute %main \"main\"\n"
                                     "OpExecutionMode %main LocalSize 1 1 1\n"
                                     "OpName %bool \"bool\"\n"
                                     "%void = OpTypeVoid\n"
                                     "%bool = OpTypeBool\n"
                                     "%true = OpConstantTrue %bool\n"
                                     "%type = OpTypeFunction %void\n"
                                     "%main = OpFunction %void None %type\n"
                                     "%entry = OpLabel\n"
                                     "OpBranch %loop\n"
                                     "%loop = OpLabel\n"
                                     "%flag = OpPhi %bool %true %entry %flipped %loop\n"
                                     "%flipped = OpLogicalNot %bool %flag\n"
                                     "OpLoopMerge %exit %loop None\n"
                                     "OpBranchConditional %flag %loop %exit\n"
                                     "%exit = OpLabel\n"
                                     "%last = OpPhi %bool %flipped %loop\n"
                                     "OpReturn\n"
                                     "OpFunctionEnd\n";

TEST(dominators_and_loops_stay_right_through_splits)
{
    for (uint64_t seed = 0; seed < *(const uint32_t *)*state; seed++) {
        Outcome outcome =
            run_pass_on(seed % 2 ? fixture_shader : one_block_loop, split_at_random, &seed);
        if (outcome.status != SPK_OK)
            fail_msg("seed %u: %s", (unsigned)seed, outcome.messages);
    }
}

/* Were any of these calls linear in the function's size, this would take minutes. */
static void edit_at_length(spk_pass *pass)
{
    spk_id condition = named(pass, "more"), at = named(pass, "texel"), value = named(pass, "i");
    spk_id type = pass->type(pass, value), header = named(pass, "header");
    for (int i = 0; i < 10000; i++) {
        spk_if branch;
        pass->add_if(pass, at, condition, false, &branch);
        spk_id copy = pass->build(pass, branch.then_exit, OpCopyObject, type, &value, 1);
        assert_true(pass->dominates(pass, header, copy) && !pass->dominates(pass, copy, at));
        assert_true(pass->use_count(pass, condition) > (uint32_t)i);
    }
}

TEST(many_edits_between_questions)
{
    assert_int_equal(run_pass(edit_at_length).status, SPK_OK);
}

int main(int argc, char **argv)
{
    uint32_t count = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 60;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(no_sequence_of_calls_breaks_the_host, &count),
        cmocka_unit_test_prestate(dominators_and_loops_stay_right_through_splits, &count),
        cmocka_unit_test(many_edits_between_questions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
