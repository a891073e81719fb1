/* Finding the pass that changed a module's behaviour. */
#include "driver/recipe.h"
#include "jobs/verify/plan/edit.h"
#include "jobs/verify/verify.h"

static Outcome compare_words(Context *context, spk_verifier *verifier, Words a, Words b)
{
    Request request = {0};
    request_add(&context->arena, &request, SIDE_A, a);
    request_add(&context->arena, &request, SIDE_B, b);
    return verifier_ask(context, verifier, &request);
}

/* The first line of the report ends `message`, and each further one is a note. */
static void report_outcome(Context *context, spk_severity severity, const char *message,
                           const char *line)
{
    for (;; severity = SPK_NOTE, message = "") {
        size_t length = strcspn(line, "\n");
        report(context, severity, "%s%.*s", message, (int)length, line);
        if (!line[length])
            return;
        line += length + strspn(line + length, "\n ");
    }
}

static Words run_first_steps(Context *context, const Recipe *recipe, Words original, uint32_t count)
{
    Recipe first = *recipe;
    first.steps.count = count;
    Module *m = module_reread(context, original);
    recipe_run(&first, m);
    return binary_write(m);
}

static bool words_equal(Words a, Words b)
{
    return a.count == b.count && memcmp(a.data, b.data, a.count * sizeof *a.data) == 0;
}

/* A later pass can hide what an earlier one broke, so bisecting might not find the first. */
static bool blame_pass(Context *context, spk_verifier *verifier, const Recipe *recipe,
                       Words original)
{
    Words before = original;
    Recipe planned = *recipe;
    planned.steps = recipe_plan(context, recipe);
    planned.edits.count = 0;
    planned.print_all = planned.time_report = planned.stats = false;
    uint32_t number = 0;
    for (uint32_t i = 0; i < planned.steps.count; i++) {
        const Step *step = &planned.steps.data[i];
        if (step->kind == STEP_POINT)
            continue;
        number++;
        Words after = run_first_steps(context, &planned, original, i + 1);
        if (words_equal(before, after))
            continue;
        before = after;
        Outcome outcome = compare_words(context, verifier, original, after);
        if (outcome.verdict == SPK_DIFFERENT) {
            const char *message = arena_printf(
                &context->arena, "the pass '%s' (number %u) changed the behaviour: ", step->name,
                number);
            report_outcome(context, SPK_ERROR, message, outcome.report);
            return true;
        }
    }
    return false;
}

/* Passes that give constants their values are meant to change the results. */
static Words specialize_as_asked(Context *context, const Recipe *recipe, Words original)
{
    Recipe asked = {.settings = recipe->settings};
    StepVec steps = recipe_plan(context, recipe);
    vec_foreach(const Step, step, &steps)
        if (step->pass &&
            (step->pass->run == pass_spec || step->pass->run == pass_freeze_spec_const ||
             step->pass->run == pass_set_spec_const_default_value))
            vec_push(&context->arena, &asked.steps, *step);
    return asked.steps.count ? run_first_steps(context, &asked, original, asked.steps.count)
                             : original;
}

spk_verdict verifier_check_recipe(Context *context, spk_verifier *verifier,
                                  const spk_recipe *recipe, Words original, Words optimized)
{
    if (recipe)
        original = specialize_as_asked(context, recipe, original);
    Outcome outcome = compare_words(context, verifier, original, optimized);
    if (outcome.verdict == SPK_UNDECIDED)
        report_outcome(context, SPK_WARNING, "could not verify the result: ", outcome.report);
    if (outcome.verdict == SPK_DIFFERENT &&
        !(recipe && blame_pass(context, verifier, recipe, original)))
        report_outcome(context, SPK_ERROR, "the result behaves differently: ", outcome.report);
    return outcome.verdict;
}
