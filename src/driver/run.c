/* Running a recipe's steps on a module. */
#include "analysis/spec_keys.h"
#include "driver/recipe.h"
#include "driver/statistics.h"
#include "edit/debug_info.h"
#include "edit/handles.h"
#include "edit/pointers.h"
#include "format/binary/binary.h"
#include "format/text/disassemble.h"
#include "os/clock.h"
#include "validate/validate.h"

typedef struct Run {
    const Flag *pass;
    Changes changes;
} Run;

typedef struct Runner {
    const Recipe *recipe;
    StepVec steps;
    uint32_t end; /* of those that are to run */
    Module *m;
    Run *runs; /* so far */
    uint32_t run_count;
    Pass pass; /* what all are given */
    Text times;
    Growth growth;
    PluginServices services;
} Runner;

/* Whether the steps since this pass last ran, that run included, have made work for it. */
static bool has_new_work(const Runner *r, const Flag *pass)
{
    for (uint32_t i = r->run_count; i-- > 0;) {
        if (r->runs[i].changes & pass->revisit_after)
            return true;
        if (r->runs[i].pass == pass)
            return false;
    }
    return true;
}

static void print_module(const Runner *r, const char *when, const char *pass)
{
    Text text = {.arena = r->m->arena};
    text_printf(&text, "; %s%s\n", when, pass);
    Words words = binary_write(r->m);
    disassemble(r->m->context, &text, words.data, words.count, 0);
    report_text(r->m->context, &text);
}

static bool is_followed_by(const Runner *r, const Step *step, Changes (*run)(Pass *))
{
    while (++step != r->steps.data + r->steps.count)
        if (step->kind == STEP_PASS && step->pass->run == run)
            return true;
    return false;
}

static Changes call_pass(const Step *step, Pass *pass, PluginServices *services)
{
    pass->scratch = &pass->m->context->scratch;
    pass->value = &step->value;
    ArenaMark mark = arena_mark(pass->scratch);
    const PluginPass *plugin = step->pass->plugin;
    Changes changes = plugin ? plugin_run(pass, plugin, services) : step->pass->run(pass);
    arena_release(pass->scratch, mark);
    return changes;
}

static Changes run_step(Runner *r, const Step *step)
{
    if (r->recipe->print_all)
        print_module(r, "before --", step->name);

    uint64_t start = r->recipe->time_report ? clock_cpu() : 0;
    r->pass.takes_raw_hlsl = r->recipe->takes_raw_hlsl;
    r->pass.ssa_follows = step->pass->run == pass_inline && is_followed_by(r, step, pass_ssa);
    r->pass.bindings_move_later = step->pass->run == pass_combine_shared_bindings &&
                                  (is_followed_by(r, step, pass_move_bindings) ||
                                   is_followed_by(r, step, pass_resolve_binding_conflicts));
    Changes changes = call_pass(step, &r->pass, &r->services);
    if (r->recipe->time_report)
        text_printf(&r->times, "  %-28s %9llu us%s\n", step->name,
                    (unsigned long long)(clock_cpu() - start + 500) / 1000,
                    changes ? "" : "  (no change)");
    return changes;
}

/* Injected code gets those of these passes that the recipe has and has left behind. */
static Changes catch_up(Runner *r, const Step *injector)
{
    static Changes (*const passes[])(Pass *) = {
        pass_inline,   pass_private_to_local, pass_split_aggregates, pass_ssa,
        pass_simplify, pass_dead_code,        pass_simplify_cfg};
    Changes changes = 0;
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        const Step *last = NULL;
        vec_foreach(const Step, step, &r->steps)
            if (step->pass && step->pass->run == passes[i])
                last = step;
        if (last && last < injector)
            changes |= run_step(r, last);
    }
    return changes;
}

/* Passes may leave a module that is right but not valid. This is the one place that makes it valid
 * again, wherever more than a pass is to see it: a check, a plugin, or the caller. */
static void finish_step(const Runner *r, uint32_t index, Changes own, bool has_changed)
{
    const Step *step = &r->steps.data[index];
    /* The plugin host has validated already. */
    bool is_checked = own && (!step->pass->plugin || r->services.has_injected) &&
                      context_checks_each_step(r->m->context);
    bool is_handed_on = index + 1 == r->end || (step[1].pass && step[1].pass->plugin);
    if (has_changed && (is_checked || is_handed_on)) {
        pointers_make_valid(r->m);
        debug_mark_forward_references(r->m);
    }
    if (is_checked && !validate_module(r->m, VALIDATE_RULES))
        fail(r->m->context, SPK_INVALID_OUTPUT, "the module is not valid after the pass '%s'",
             step->name);
}

static void prepare(Module *m)
{
    if (m->first_unknown)
        ir_report(m, SPK_WARNING, m->first_unknown,
                  "this is newer than spvkit's grammar: it is kept as it is, and so is any "
                  "function or declaration that it may involve");
    ir_flatten_decoration_groups(m);
}

static void print_reports(const Runner *r, const Statistics *before)
{
    Text text = {.arena = r->m->arena};
    const char *name = r->m->name ? r->m->name : "module";
    if (r->recipe->time_report) {
        text_printf(&text, "%s: CPU time\n", name);
        if (r->times.size)
            text_append(&text, r->times.data, r->times.size);
    }
    if (r->recipe->stats) {
        Statistics after = statistics_gather(r->m);
        text_printf(&text, "%s: statistics\n", name);
        statistics_print(before, &after, &text);
    }
    report_text(r->m->context, &text);
}

static bool run_steps(const Recipe *recipe, Module *m, StepVec steps, uint32_t first, uint32_t end,
                      PackedStages stages)
{
    Runner r = {.recipe = recipe,
                .steps = steps,
                .end = end,
                .m = m,
                .runs = arena_array(m->arena, Run, steps.count),
                .pass = {m, .settings = recipe->settings, .growth = &r.growth,
                         .peeling_threshold = recipe->peeling_threshold},
                .times = {.arena = m->arena},
                .services = {recipe_run_flag, recipe->linker, stages, false}};
    Statistics before = recipe->stats ? statistics_gather(m) : (Statistics){0};
    if (steps.count)
        prepare(m);
    vec_foreach(const Step, step, &steps)
        if (step->pass && step->pass->run == pass_spec)
            spec_keys_keep_names(m);

    Changes changes = 0;
    for (uint32_t i = first; i < end; i++) {
        const Step *step = &steps.data[i];
        Changes own = 0;
        if (step->kind == STEP_PASS ||
            (step->kind == STEP_REVISIT && has_new_work(&r, step->pass))) {
            changes |= own = run_step(&r, step);
            r.runs[r.run_count++] = (Run){step->pass, own};
        }
        if (r.services.has_injected)
            changes |= catch_up(&r, step);
        finish_step(&r, i, own, changes != 0);
        r.services.has_injected = false;
    }
    if ((changes || recipe->is_standard) && handles_localize_all(m))
        changes |= CHANGED_OTHER;
    if (recipe->print_all)
        print_module(&r, "after the last pass", "");
    print_reports(&r, &before);
    return changes != 0;
}

bool recipe_run(const Recipe *recipe, Module *m)
{
    StepVec steps = recipe_plan(m->context, recipe);
    return run_steps(recipe, m, steps, 0, steps.count, (PackedStages){0});
}

static uint32_t count_before_packing(const StepVec *steps)
{
    uint32_t count = 0;
    while (count < steps->count && (steps->data[count].kind != STEP_POINT ||
                                    strcmp(steps->data[count].name, AFTER_PACKING) != 0))
        count++;
    return count;
}

bool recipe_run_before_packing(const Recipe *recipe, Module *m)
{
    StepVec steps = recipe_plan(m->context, recipe);
    return run_steps(recipe, m, steps, 0, count_before_packing(&steps), (PackedStages){0});
}

bool recipe_run_after_packing(const Recipe *recipe, Module *m, PackedStages stages)
{
    StepVec steps = recipe_plan(m->context, recipe);
    uint32_t first = count_before_packing(&steps);
    return first < steps.count && run_steps(recipe, m, steps, first, steps.count, stages);
}

Recipe recipe_of_flag(Context *context, const char *flag, PassSettings settings)
{
    Recipe recipe = {.memory = &context->arena, .settings = settings};
    recipe_add_plugin(context, &recipe, builtin_plugin);
    recipe_add_flag(context, &recipe, flag);
    return recipe;
}

bool recipe_run_flag(Module *m, const char *flag, PassSettings settings)
{
    Recipe recipe = recipe_of_flag(m->context, flag, settings);
    return recipe_run(&recipe, m);
}

Changes recipe_run_pass(Module *m, const char *flag, PassSettings settings)
{
    Recipe recipe = {.memory = m->arena};
    recipe_add_flag(m->context, &recipe, flag);
    return call_pass(recipe.steps.data, &(Pass){m, .settings = settings, .growth = &(Growth){0}},
                     NULL);
}
