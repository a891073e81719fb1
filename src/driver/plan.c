/* Applying a recipe's edits to its steps. Insertions come first, in the order given, so that their
 * places may name a pass that is then replaced or disabled. */
#include "base/numerals.h"
#include "driver/recipe.h"

typedef struct Planner {
    Context *context;
    const Recipe *recipe;
    StepVec steps;
    VEC(bool) inserted_after; /* for each step: whether it was put after another */
} Planner;

Placement recipe_parse_place(Context *context, const Recipe *recipe, const char *text)
{
    text += *text == '@';
    Placement place = {.text = arena_string(recipe->memory, text, strlen(text))};
    const char *name = text;
    if (starts_with(text, "before:") || starts_with(text, "after:")) {
        place.kind = *text == 'b' ? PLACE_BEFORE : PLACE_AFTER;
        name = strchr(text, ':') + 1;
    }
    size_t length = strcspn(name, ":");
    const char *rest = name + length;
    uint64_t run = 0;
    if (*rest && place.kind != PLACE_POINT)
        rest = numeral_scan_unsigned(rest + 1, UINT16_MAX, &run);
    place.run = (uint32_t)run;
    if (!length || !rest || *rest || (name[length] && !place.run))
        fail(context, SPK_INVALID_ARGUMENT,
             "'%s' is no place; give a point such as start or end, before:PASS[:N] or "
             "after:PASS[:N]",
             text);
    place.name = arena_string(recipe->memory, name, length);
    return place;
}

static void insert_step(Planner *p, uint32_t index, Step step)
{
    Arena *arena = &p->context->arena;
    uint32_t moved = p->steps.count - index;
    vec_push(arena, &p->steps, step);
    vec_push(arena, &p->inserted_after, false);
    memmove(p->steps.data + index + 1, p->steps.data + index, moved * sizeof step);
    memmove(p->inserted_after.data + index + 1, p->inserted_after.data + index,
            moved * sizeof(bool));
    p->steps.data[index] = step;
    p->inserted_after.data[index] = false;
}

/* Goes behind earlier insertions at the same place. */
static void insert_after(Planner *p, uint32_t anchor, Step step)
{
    uint32_t index = anchor + 1;
    while (!p->inserted_after.data[anchor] && index < p->steps.count &&
           p->inserted_after.data[index])
        index++;
    insert_step(p, index, step);
    p->inserted_after.data[index] = true;
}

static bool is_point(const Step *step, const char *name)
{
    return step->kind == STEP_POINT && (!name || strcmp(step->name, name) == 0);
}

static bool has_point(const StepVec *steps, const char *name)
{
    vec_foreach(const Step, step, steps)
        if (is_point(step, name))
            return true;
    return false;
}

NORETURN static void refuse_place(const Planner *p, const Edit *edit, const char *reason)
{
    fail(p->context, SPK_INVALID_ARGUMENT, "cannot put '%s' at %s'%s': %s", edit->step.name,
         edit->kind == EDIT_DEFAULT ? "its default place " : "", edit->place.text, reason);
}

static void insert_at_point(Planner *p, const Edit *edit)
{
    const char *name = edit->place.name;
    if (has_point(&p->steps, name)) {
        for (uint32_t i = 0; i < p->steps.count; i++)
            if (is_point(&p->steps.data[i], name))
                insert_after(p, i, edit->step);
        return;
    }
    Text reason = {.arena = &p->context->arena};
    const char *separator = "the recipe has no such point, only ";
    vec_foreach(const Step, step, &p->steps) {
        if (is_point(step, NULL)) {
            text_printf(&reason, "%s%s", separator, step->name);
            separator = ", ";
        }
    }
    if (!has_point(&p->recipe->steps, NULL))
        text_put(&reason, "; the others come with a standard recipe such as -O");
    refuse_place(p, edit, text_string(&reason));
}

static void insert_at_pass(Planner *p, const Edit *edit)
{
    const Placement *place = &edit->place;
    const PassInfo *pass =
        recipe_expect_pass(p->context, p->recipe, place->name, strlen(place->name));
    uint32_t wanted = place->run ? place->run : place->kind == PLACE_BEFORE ? 1 : UINT32_MAX;
    uint32_t runs = 0, anchor = 0;
    for (uint32_t i = 0; i < p->steps.count && runs < wanted; i++) {
        if (p->steps.data[i].pass == pass) {
            runs++;
            anchor = i;
        }
    }
    if (!runs)
        refuse_place(p, edit, "the recipe does not run that pass");
    if (runs < place->run)
        refuse_place(p, edit, "the recipe does not run that pass so often");
    if (place->kind == PLACE_BEFORE)
        insert_step(p, anchor, edit->step);
    else
        insert_after(p, anchor, edit->step);
}

static bool is_named_by_user(const Recipe *recipe, const PassInfo *pass)
{
    vec_foreach(const Step, step, &recipe->steps)
        if (step->pass == pass)
            return true;
    vec_foreach(const Edit, edit, &recipe->edits)
        if (edit->kind == EDIT_DISABLE ? edit->old == pass
                                       : edit->kind != EDIT_DEFAULT && edit->step.pass == pass)
            return true;
    return false;
}

static bool inserts(const Recipe *recipe, const Edit *edit)
{
    if (edit->kind != EDIT_DEFAULT)
        return edit->kind == EDIT_INSERT;
    return has_point(&recipe->steps, NULL) && !is_named_by_user(recipe, edit->step.pass);
}

static void replace_or_disable(Planner *p, const Edit *edit)
{
    uint32_t kept = 0;
    bool found = false;
    vec_foreach(const Step, step, &p->steps) {
        found |= step->pass == edit->old;
        if (step->pass != edit->old)
            p->steps.data[kept++] = *step;
        else if (edit->kind == EDIT_REPLACE)
            p->steps.data[kept++] =
                (Step){step->kind, edit->step.name, edit->step.options, edit->step.pass};
    }
    p->steps.count = kept;
    if (!found && edit->kind == EDIT_REPLACE)
        fail(p->context, SPK_INVALID_ARGUMENT, "cannot replace '%s': the recipe does not run it",
             edit->old->name);
}

StepVec recipe_plan(Context *context, const Recipe *recipe)
{
    if (!recipe->edits.count)
        return recipe->steps;
    Planner p = {.context = context, .recipe = recipe};
    vec_foreach(const Step, step, &recipe->steps)
        insert_step(&p, p.steps.count, *step);
    vec_foreach(const Edit, edit, &recipe->edits) {
        if (!inserts(recipe, edit))
            continue;
        /* A plain list of passes has a start and an end too. */
        if (!has_point(&p.steps, "start"))
            insert_step(&p, 0, (Step){.kind = STEP_POINT, .name = "start"});
        if (!has_point(&p.steps, "end"))
            insert_step(&p, p.steps.count, (Step){.kind = STEP_POINT, .name = "end"});
        if (edit->place.kind == PLACE_POINT)
            insert_at_point(&p, edit);
        else
            insert_at_pass(&p, edit);
    }
    vec_foreach(const Edit, edit, &recipe->edits)
        if (edit->old)
            replace_or_disable(&p, edit);
    return p.steps;
}
