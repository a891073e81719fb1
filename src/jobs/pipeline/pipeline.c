/* The order of work. What is known goes from the first stage to the last, what is dead from the
 * last to the first, until neither finds more. Then work moves from the last stage towards the
 * first, and what is left is packed. After each step the ordinary passes clean up the stages that
 * it changed. */
#include "jobs/pipeline/pipeline.h"

#include "edit/pointers.h"

enum {
    MOST_ROUNDS = 32 /* each round that changes anything removes a cell, and most take two */
};

typedef VEC(Boundary) BoundaryVec;

static Boundary boundary_between(const Pipeline *p, Stage *producer, Stage *consumer)
{
    return (Boundary){{[OUTPUTS] = producer, [INPUTS] = consumer},
                      p->options,
                      &p->context->arena,
                      .pins_attributes = !producer && pipeline_settings(p).preserve_interface};
}

static BoundaryVec find_boundaries(Pipeline *p)
{
    BoundaryVec boundaries = {0};
    for (Stage *stage = p->stages + 1; stage < p->stages + p->stage_count; stage++)
        if (stage_feeds(stage - 1, stage))
            vec_push(&p->context->arena, &boundaries, boundary_between(p, stage - 1, stage));
    return boundaries;
}

static const Boundary *look_at(const Boundary *boundary, bool needs_uses)
{
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++) {
        Stage *stage = boundary->stages[direction];
        if (stage && needs_uses)
            ports_survey(stage);
        else if (stage)
            ports_declare(stage, direction);
    }
    boundary_pair(boundary);
    return boundary;
}

static Changes run_unless_disabled(const Pipeline *p, Module *m, const char *flag)
{
    return recipe_disables(p->options->recipe, flag)
               ? 0
               : recipe_run_pass(m, flag, pipeline_settings(p));
}

static bool has_branches(const Module *m)
{
    ir_foreach_function(m, function)
        if (ir_first(m, function) != ir_last(m, function))
            return true;
    return false;
}

/* The caller's recipe has inlined all that it wants to, and what it disables stays off. */
static void optimize_again(const Pipeline *p, Module *m)
{
    Recipe again = recipe_of_flag(m->context, "-O", pipeline_settings(p));
    recipe_add_flag(m->context, &again, "--disable-pass=inline");
    if (p->options->recipe)
        vec_foreach(const Edit, edit, &p->options->recipe->edits)
            if (edit->kind == EDIT_DISABLE)
                vec_push(again.memory, &again.edits, *edit);
    recipe_run(&again, m);
}

/* Rewriting leaves the module invalid until its dead code has gone, so no recipe can start it,
 * and that pass cannot be disabled. */
static void run_cleanup(const Pipeline *p, Module *m, Cleanup cleanup, bool only_moved)
{
    if ((cleanup == CLEANUP_VALUES || cleanup == CLEANUP_SCALARS) &&
        run_unless_disabled(p, m, "--simplify") & CHANGED_BRANCHES)
        cleanup = CLEANUP_ALL;
    if (cleanup == CLEANUP_SCALARS && run_unless_disabled(p, m, "--vectorize"))
        run_unless_disabled(p, m, "--simplify");
    if (cleanup == CLEANUP_ALL) {
        recipe_run_pass(m, "--dead-code", pipeline_settings(p));
        optimize_again(p, m);
    } else {
        if (!only_moved && run_unless_disabled(p, m, "--dead-components"))
            run_unless_disabled(p, m, "--simplify");
        /* A function of one block has none to merge. */
        if (recipe_run_pass(m, "--dead-code", pipeline_settings(p)) & CHANGED_BRANCHES &&
            has_branches(m))
            run_unless_disabled(p, m, "--simplify-cfg");
    }
    if (cleanup >= CLEANUP_VALUES)
        pointers_make_valid(m);
}

/* Returns whether the step changed anything. */
static bool take_step(Pipeline *p, const Boundary *boundary, Cleanups (*step)(const Boundary *))
{
    if (step == boundary_unroll && recipe_disables(p->options->recipe, "--unroll"))
        return false;
    Cleanups cleanups = step(look_at(boundary, true));
    Stage *const *stages = boundary->stages;
    if (stages[INPUTS] && stages[OUTPUTS] && stages[INPUTS]->m == stages[OUTPUTS]->m)
        cleanups = (Cleanups){.of[INPUTS] = MAX(cleanups.of[INPUTS], cleanups.of[OUTPUTS])};
    for (Direction direction = INPUTS; direction < DIRECTION_COUNT; direction++) {
        if (!stages[direction] || !cleanups.of[direction])
            continue;
        Module *m = stages[direction]->m;
        if (cleanups.of[direction] >= CLEANUP_USES)
            run_cleanup(p, m, cleanups.of[direction], step == boundary_pack);
        for (Stage *stage = p->stages; stage != p->stages + p->stage_count; stage++)
            if (stage->m == m)
                ports_forget(stage);
    }
    return cleanups.of[INPUTS] || cleanups.of[OUTPUTS];
}

static void check_all(const Pipeline *p, const BoundaryVec *boundaries, CheckScope scope)
{
    bool is_matched = true;
    vec_foreach(const Boundary, boundary, boundaries)
        is_matched &= boundary_check(look_at(boundary, scope == CHECK_READ), scope);
    if (!is_matched && scope == CHECK_RESULT)
        fail(p->context, SPK_INVALID_OUTPUT, "the stages could not be made to match");
    if (!is_matched)
        fail_reported(p->context, SPK_INVALID_INPUT);
}

void pipeline_check(Pipeline *pipeline)
{
    BoundaryVec boundaries = find_boundaries(pipeline);
    check_all(pipeline, &boundaries, CHECK_DECLARED);
}

static void settle(Pipeline *p, const BoundaryVec *boundaries)
{
    bool changed = true;
    for (uint32_t round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        vec_foreach(const Boundary, boundary, boundaries) {
            changed |= take_step(p, boundary, boundary_unroll);
            changed |= take_step(p, boundary, boundary_propagate);
        }
        for (uint32_t i = boundaries->count; i-- > 0;)
            changed |= take_step(p, &boundaries->data[i], boundary_prune);
    }
}

/* Each module runs once, in the order of the stages. Returns whether any changed. */
static bool run_after_packing(Pipeline *p)
{
    PackedStages stages = {0};
    bool changed = false;
    for (uint32_t i = 0; i < p->stage_count; i++)
        vec_push(&p->context->arena, &stages,
                 (PackedStage){p->stages[i].m, p->stages[i].entry_point});
    for (Stage *stage = p->stages; stage != p->stages + p->stage_count; stage++) {
        const Stage *first = p->stages;
        while (first->m != stage->m)
            first++;
        p->context->input_name = stage->m->name;
        if (first == stage)
            changed |= recipe_run_after_packing(p->options->recipe, stage->m, stages);
        if (changed)
            ports_forget(stage);
    }
    p->context->input_name = NULL;
    return changed;
}

static void hoist(Pipeline *p, const BoundaryVec *boundaries)
{
    bool changed = false;
    for (uint32_t i = boundaries->count; i-- > 0;) {
        Boundary *boundary = &boundaries->data[i];
        boundary->has_hoisted = take_step(p, boundary, boundary_hoist);
        if (boundary->has_hoisted)
            take_step(p, boundary, boundary_prune);
        changed |= boundary->has_hoisted;
    }
    if (changed)
        settle(p, boundaries);
}

void pipeline_optimize(Pipeline *p)
{
    Stage *first = p->stages, *last = p->stages + p->stage_count - 1;
    uint32_t flags = p->options->flags;
    Boundary attributes = boundary_between(p, NULL, first);
    Boundary end = boundary_between(p, last, NULL);
    BoundaryVec boundaries = find_boundaries(p);

    if (last->model == ExecutionModelFragment
            ? flags & SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS
            : flags & SPK_PIPELINE_NO_FRAGMENT && pipeline_may_end_without_fragment(p)) {
        take_step(p, &end, boundary_unroll);
        take_step(p, &end, boundary_prune);
    }
    if (first->model == ExecutionModelVertex)
        take_step(p, &attributes, boundary_unroll);
    if (first->model == ExecutionModelVertex && flags & SPK_PIPELINE_KNOWN_VERTEX_INPUTS)
        take_step(p, &attributes, boundary_propagate);
    vec_foreach(const Boundary, boundary, &boundaries)
        take_step(p, boundary, boundary_mend_rates);
    check_all(p, &boundaries, CHECK_READ);

    settle(p, &boundaries);
    hoist(p, &boundaries);
    if (first->model == ExecutionModelVertex)
        take_step(p, &attributes, boundary_prune);
    if (!(flags & SPK_PIPELINE_KEEP_LOCATIONS))
        vec_foreach(const Boundary, boundary, &boundaries)
            take_step(p, boundary, boundary_pack);
    check_all(p, &boundaries, CHECK_RESULT);
    if (p->options->recipe && run_after_packing(p))
        check_all(p, &boundaries, CHECK_RESULT);
}
