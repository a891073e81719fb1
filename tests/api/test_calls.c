/* The library as a C program uses it: results, diagnostics, wrong arguments and threads. */
#include "harness/unit.h"

#include <stdio.h>

#include "client.h"
#include "os/thread.h"

typedef struct Heard {
    spk_context *context;
    unsigned count;
    spk_severity severity;
    uint32_t line;
    char input[64];
    spk_status nested;
} Heard;

static void hear(void *user, const spk_diagnostic *diagnostic)
{
    Heard *heard = user;
    heard->count++;
    heard->severity = diagnostic->severity;
    heard->line = diagnostic->source_line;
    snprintf(heard->input, sizeof heard->input, "%s", diagnostic->input ? diagnostic->input : "");
    heard->nested = spk_set_target_env(heard->context, "vulkan1.0");
}

static spk_input input_of(const char *text)
{
    return (spk_input){text, strlen(text), "text"};
}

TEST(linked_and_loaded_plugins_run_in_a_recipe)
{
    spk_context *builder = spk_context_create(NULL), *context = spk_context_create(NULL);
    spk_recipe *recipe;
    assert_int_equal(client_recipe(builder, &recipe), SPK_OK);
    spk_context_destroy(builder);
    assert_true(spk_recipe_knows_pass(recipe, "safe-pow"));
    assert_false(spk_recipe_knows_pass(NULL, "safe-pow"));

    spk_input input = client_shader();
    spk_buffer module, text;
    assert_int_equal(spk_optimize(context, recipe, &input, &module), SPK_OK);
    input = (spk_input){module.data, module.size, NULL};
    assert_int_equal(spk_disassemble(context, &input, 0, &text), SPK_OK);
    assert_int_equal(strlen(text.data), text.size);
    assert_non_null(strstr(text.data, "OpArrayLength"));
    assert_non_null(strstr(text.data, "FAbs"));
    spk_buffer_free(context, &text);
    spk_buffer_free(context, &module);
    assert_null(module.data);
    spk_recipe_destroy(recipe);
    spk_context_destroy(context);
}

TEST(a_failure_is_a_status_a_diagnostic_and_an_empty_buffer)
{
    Heard heard = {.context = spk_context_create(NULL)};
    spk_set_diagnostic_callback(heard.context, hear, &heard);
    spk_input input = input_of("OpCapability Shader\nOpCapability Nonsense\n");
    spk_buffer output = {&heard, 1};
    assert_int_equal(spk_optimize(heard.context, NULL, &input, &output), SPK_INVALID_INPUT);
    assert_true(!output.data && !output.size);
    assert_int_equal(heard.count, 1);
    assert_int_equal(heard.severity, SPK_ERROR);
    assert_int_equal(heard.line, 2);
    assert_string_equal(heard.input, "text");
    assert_int_equal(heard.nested, SPK_INVALID_ARGUMENT);
    spk_context_destroy(heard.context);
}

TEST(null_arguments_are_refused)
{
    spk_context *context = spk_context_create(NULL);
    spk_recipe *recipe;
    spk_input input = client_shader();
    spk_buffer output;
    assert_int_equal(spk_recipe_create(context, &recipe), SPK_OK);
    assert_int_equal(spk_optimize(NULL, recipe, &input, &output), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_optimize(context, recipe, NULL, &output), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_optimize(context, recipe, &input, NULL), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_create(context, NULL), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_add(context, NULL, "-O"), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_add(context, recipe, NULL), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_read(context, recipe, NULL), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_add_plugin(context, recipe, NULL), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_load_plugin(context, recipe, NULL), SPK_INVALID_ARGUMENT);
    spk_recipe_destroy(recipe);
    spk_recipe_destroy(NULL);
    spk_context_destroy(context);
    spk_context_destroy(NULL);
}

TEST(a_failed_change_leaves_the_recipe_as_it_was)
{
    spk_context *context = spk_context_create(NULL);
    spk_recipe *recipe;
    spk_buffer before, after;
    assert_int_equal(client_recipe(context, &recipe), SPK_OK);
    assert_int_equal(spk_recipe_describe(context, recipe, &before), SPK_OK);
    spk_input file = input_of("--strip-debug --stats --disable-pass perf-lint --no-such-pass");
    assert_int_equal(spk_recipe_read(context, recipe, &file), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_add(context, recipe, "--plugin=" SHARED_PLUGIN),
                     SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_recipe_add_plugin(context, recipe, perf_lint_plugin), SPK_INVALID_INPUT);
    assert_int_equal(spk_recipe_load_plugin(context, recipe, SHARED_PLUGIN), SPK_INVALID_INPUT);
    assert_int_equal(spk_recipe_describe(context, recipe, &after), SPK_OK);
    assert_string_equal(before.data, after.data);
    spk_buffer_free(context, &before);
    spk_buffer_free(context, &after);
    spk_recipe_destroy(recipe);
    spk_context_destroy(context);
}

typedef struct Worker {
    Thread thread;
    const spk_recipe *recipe;
    spk_buffer expected;
    unsigned matches, diagnostics;
} Worker;

enum {
    ROUNDS = 200
};

/* Failures are mixed in, as they take another way out of a job. */
static void work(void *argument)
{
    Worker *worker = argument;
    spk_context *context = spk_context_create(NULL);
    spk_set_diagnostic_callback(context, count_errors, &worker->diagnostics);
    const spk_input good = client_shader(), bad = input_of("");
    for (int i = 0; i < ROUNDS; i++) {
        spk_buffer output;
        spk_optimize(context, worker->recipe, &bad, &output);
        spk_optimize(context, worker->recipe, &good, &output);
        worker->matches += buffers_equal(output, worker->expected);
        spk_buffer_free(context, &output);
    }
    spk_context_destroy(context);
}

TEST(contexts_on_several_threads_share_a_recipe)
{
    spk_context *context = spk_context_create(NULL);
    spk_recipe *recipe;
    spk_input input = client_shader();
    spk_buffer expected;
    assert_int_equal(client_recipe(context, &recipe), SPK_OK);
    assert_int_equal(spk_optimize(context, recipe, &input, &expected), SPK_OK);
    Worker workers[4];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (Worker){.recipe = recipe, .expected = expected};
        assert_true(thread_start(&workers[i].thread, work, &workers[i]));
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        thread_join(&workers[i].thread);
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        assert_int_equal(workers[i].matches, ROUNDS);
        assert_int_equal(workers[i].diagnostics, ROUNDS);
    }
    spk_buffer_free(context, &expected);
    spk_recipe_destroy(recipe);
    spk_context_destroy(context);
}

TEST(flags_of_a_later_release_are_refused)
{
    const uint32_t later = 1u << 20;
    spk_context *context = spk_context_create(NULL);
    spk_input input = client_shader();
    spk_buffer output;
    spk_verifier *verifier;
    spk_library_options library = {.size = sizeof library, .flags = later};
    spk_link_options link = {.size = sizeof link, .flags = later};
    spk_pipeline_options pipeline = {.size = sizeof pipeline, .flags = later};
    spk_dxil_options dxil = {.size = sizeof dxil, .flags = later};
    spk_verifier_options verify = {.size = sizeof verify, .flags = later};
    assert_int_equal(spk_make_library(context, &input, &library, &output), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_link(context, &input, 1, &link, &output), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_pipeline_check(context, &input, 1, &pipeline), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_translate_dxil(context, &dxil, &input, &output), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_verifier_create(context, &verify, &verifier), SPK_INVALID_ARGUMENT);
    assert_int_equal(spk_disassemble(context, &input, later, &output), SPK_INVALID_ARGUMENT);
    spk_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linked_and_loaded_plugins_run_in_a_recipe),
        cmocka_unit_test(a_failure_is_a_status_a_diagnostic_and_an_empty_buffer),
        cmocka_unit_test(null_arguments_are_refused),
        cmocka_unit_test(flags_of_a_later_release_are_refused),
        cmocka_unit_test(a_failed_change_leaves_the_recipe_as_it_was),
        cmocka_unit_test(contexts_on_several_threads_share_a_recipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
